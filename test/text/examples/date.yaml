# Written form: spoken form.
"Closed Sep 12 - 15, and 3-5 Oct.":
  "closed september twelfth to fifteenth, and the third to the fifth of october."
"From 3 March - 5 April 2027":
  "from the third of march to the fifth of april twenty twenty seven."
"Valid until 31/12/27.": "valid until the thirty first of december twenty seven."
"No service on 3/15.": "no service on the fifteenth of march."
"Reopens Mon. Jan. 4th, 2027 at 6 a.m. Thank you.":
  "reopens monday january fourth, twenty twenty seven at six A M. thank you."
"Closed 24, 25 and 26 December.":
  "closed the twenty fourth, the twenty fifth and the twenty sixth of december."
"15-Mar-2027": "the fifteenth of march twenty twenty seven."
"2027-03-15T18:05:00Z":
  "the fifteenth of march twenty twenty seven at eighteen oh five U T C."
"01/03/2027-15/03/2027":
  "oh one, oh three, twenty twenty seven to the fifteenth of march twenty twenty seven."
"Jan-Mar, in the 1990s": "january to march, in the nineteen nineties."
"Platform 9 may be closed": "platform nine may be closed."
"Ask Jan in the sun": "ask jan in the sun."
"Exit in 2000 metres": "exit in two thousand metres."
"Open Sat 9-5": "open saturday nine to five."
"May 5, 10 am": "may fifth, ten A M."
