# Written form: spoken form.
"Gate 30\n5 minutes": "gate thirty, five minutes."
"Please keep your\nluggage with you.": "please keep your luggage with you."
"DO NOT\nUSE THE LIFT": "do not use the lift."
"Doors closing\nStand clear": "doors closing. stand clear."
"Status: no\ntrains expected": "status, no, trains expected."
"Go to platform\n9 now": "go to platform nine now."
"The next train to arrive at this platform is for\nLeeds and then continues onward to Manchester\nPiccadilly.":
  "the next train to arrive at this platform is for leeds and then continues onward to manchester piccadilly."
"Delays: no\n\n5 trains are on time": "delays, no. five trains are on time."
"Gate 30\r\n5 minutes": "gate thirty, five minutes."
