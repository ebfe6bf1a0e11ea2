# Written form: spoken form.
"Platform 20 3 coaches": "platform twenty, three coaches."
"Gate 12 100 metres away": "gate twelve, one hundred metres away."
"A crowd of 25 000": "a crowd of twenty five thousand."
"15000000 people": "fifteen million people."
"Reference 48213907": "reference four eight two one three nine oh seven."
"Code 123-456": "code one two three, four five six."
"Booking X7K9P2, bus B46, PM2.5":
  "booking X seven K nine P two, bus B forty six, P M two point five."
"Version 2.1.3": "version two point one point three."
"The 101st time, .5 mm": "the one hundred and first time, zero point five millimetres."
"Flight 1234 at gate1": "flight one two three four at gate one."
