#!/usr/bin/env bash
# Two Slurm nodes with the partition `cpu`. test.sh calls this inside its namespaces.
set -euo pipefail
state=$1/slurm host=$(hostname -s)
# Slurm starts a job's script on the first node by name. That must be the node at 127.0.0.1,
# because the other nodes connect back to the source address of its `srun`.
second=${host}-2

mkdir -p "${state}"/{controller,"${host}","${second}"}
# The second node is this machine under another name and another loopback address.
(cat /etc/hosts; echo "127.0.0.3 ${second}") > "${state}/hosts"
mount --bind "${state}/hosts" /etc/hosts
head -c 256 /dev/urandom > "${state}/munge.key"
chmod 600 "${state}/munge.key"
munged --force --key-file "${state}/munge.key" --socket "${state}/munge.socket" \
    --pid-file "${state}/munge.pid" --log-file "${state}/munge.log" --seed-file "${state}/seed"

cat > "${SLURM_CONF}" << EOF
ClusterName=test
SlurmctldHost=${host}(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=${state}/munge.socket
SlurmUser=root
StateSaveLocation=${state}/controller
SlurmdSpoolDir=${state}/%h
SlurmctldPidFile=${state}/controller.pid
SlurmdPidFile=${state}/%h.pid
SlurmctldLogFile=${state}/controller.log
SlurmdLogFile=${state}/%h.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
# slurm.pl detects a cancelled job only after Slurm has purged its record.
MinJobAge=2
NodeName=${host} NodeAddr=127.0.0.1 CPUs=4
NodeName=${second} NodeAddr=127.0.0.3 CPUs=4
PartitionName=cpu Nodes=${host},${second} Default=YES
EOF
slurmctld
slurmd
unshare --uts sh -c "hostname ${second} && slurmd"
timeout 60 sbatch --wait --nodes 2 --output /dev/null --wrap "srun true"
