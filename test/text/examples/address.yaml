# Written form: spoken form.
"W 4 St-Wash Sq to Jay St-MetroTech":
  "west fourth street wash square to jay street metrotech."
"Lexington Av/59 St": "lexington avenue slash fifty ninth street."
"Bedford Pk Blvd and Ft Hamilton Pkwy": "bedford park boulevard and fort hamilton parkway."
"10 St James's Square": "ten saint james's square."
"1600 Pennsylvania Ave NW, Washington, DC 20500":
  "sixteen hundred pennsylvania avenue northwest, washington, D C, two oh five oh oh."
"12 N Main St., Apt. 4B, Springfield, IL 62704-1234":
  "twelve north main street, apartment four B, springfield, illinois, six two seven oh four, one two three four."
"Portland, OR.": "portland, oregon."
"I-95 N is closed; use US-1 SB.": "i ninety five north is closed, use U S one southbound."
"The Elm St. Bridge is closed.": "the elm street bridge is closed."
"Change at Baker St. Trains run late.": "change at baker street. trains run late."
"Lake Shore Dr is closed": "lake shore drive is closed."
"Turn onto Sunset Dr. Expect delays.": "turn onto sunset drive. expect delays."
"Cardiologist Dr Lee": "cardiologist doctor lee."
"Visit St Kilda": "visit saint kilda."
"Write to SW1A 1AA or M1 4LT": "write to S W one A, one A A or M one, four L T."
"Av N and Avenue X": "avenue N and avenue X."
"NB: bring ID": "N B, bring I D."
"MAIN ST CLOSED AT 5TH AVE": "main street closed at fifth avenue."
