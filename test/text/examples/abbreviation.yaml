# Written form: spoken form.
"Bus No. 5, approx. 10 mins": "bus number five, approximately ten minutes."
"Late? No. 5 minutes early.": "late? no. five minutes early."
"Max. 8 people, min 2": "maximum eight people, minimum two."
"Plat 4, dep 10:05, exp 10:12":
  "platform four, departing ten oh five, expected ten twelve."
"Acme Co. staff, e.g. drivers, etc. Thanks":
  "acme co staff, for example drivers, et cetera. thanks."
"CO alarm": "C O alarm."
