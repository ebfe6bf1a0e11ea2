# Written form: spoken form.
"1/2 mile, 3/4 mi, 1 1/2 hours":
  "a half mile, three quarters of a mile, one and a half hours."
"2½ hrs and ⅓ full": "two and a half hours and a third full."
"A 1/4 tank": "a quarter tank."
"The 4/5 trains and 1/2/3 lines": "the four and five trains and one, two and three lines."
"Platform 3/4": "platform three slash four."
"Closed on 3/4": "closed on three slash four."
"Message 1/2": "message one slash two."
"Open 24/7 w/ staff and/or guards": "open twenty four seven with staff and or guards."
"The A/C is off": "the A C is off."
"Arrivals/departures": "arrivals slash departures."
"Adults / children": "adults, children."
"Gates 5A/5B": "gates five A and five B."
