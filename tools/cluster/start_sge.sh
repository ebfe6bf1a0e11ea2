#!/usr/bin/env bash
# One SGE node with the queue `all.q`. test.sh calls this inside its namespaces.
set -euo pipefail
state=$1/sge host=$(hostname -s)
mkdir -p "${state}"

# edit_table SHOW MODIFY FILE_NAME SED_SCRIPT: change one of qconf's tables.
edit_table() {
    qconf "$1" | sed -E "$4" > "${state}/$3"
    qconf "$2" "${state}/$3"
}

echo "localhost ${host}" > "${SGE_ROOT}/${SGE_CELL}/common/host_aliases"
/usr/sbin/sge_qmaster
timeout 60 sh -c 'until qconf -sh > /dev/null 2>&1; do sleep 1; done'

edit_table -sconf -Mconf global 's/^(min_uid|min_gid) .*/\1 0/; s|^mailer .*|mailer /bin/true|'
edit_table -ssconf -Msconf scheduler 's/^schedule_interval .*/schedule_interval 0:0:1/
    s/^(flush_submit_sec|flush_finish_sec) .*/\1 1/'
qconf -ss > /dev/null 2>&1 || qconf -as "${host}"

printf '%s\n' "pe_name smp" "slots 4" "allocation_rule \$pe_slots" "urgency_slots min" \
    {user_lists,xuser_lists,start_proc_args,stop_proc_args,qsort_args}" NONE" \
    {control_slaves,accounting_summary}" FALSE" "job_is_first_task TRUE" > "${state}/smp"
qconf -sp smp > /dev/null 2>&1 || qconf -Ap "${state}/smp"
qconf -sq all.q > /dev/null 2>&1 || edit_table -sq -Aq queue "s/^qname .*/qname all.q/
    s/^hostlist .*/hostlist ${host}/; s/^slots .*/slots 4/; s/^pe_list .*/pe_list smp/
    s/^load_thresholds .*/load_thresholds NONE/"
# Delete stale jobs from an earlier run that was killed.
qdel -f -u root > /dev/null || true

/usr/sbin/sge_execd
timeout 90 qsub -sync y -b y -o /dev/null -j y true
