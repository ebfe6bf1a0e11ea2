# Written form: spoken form.
"Delayed 5m": "delayed five minutes."
"Train in 5m": "train in five M."
"Exit in 500m": "exit in five hundred metres."
"5m passengers": "five million passengers."
"Wait 30s": "wait thirty seconds."
"Over 60s and under-5s": "over sixties and under fives."
"1h30m, 5m 30s, 1 hr 1 min":
  "one hour thirty minutes, five minutes thirty seconds, one hour one minute."
"2.5 kWh at 230V and 60W":
  "two point five kilowatt hours at two hundred and thirty volts and sixty watts."
"20 m², 500 sq ft, 12 μg/m³":
  "twenty square metres, five hundred square feet, twelve micrograms per cubic metre."
"Max height 14'6\"": "max height fourteen feet six inches."
"A 10-min walk": "a ten minute walk."
"Seat 12g and gate 5d": "seat twelve G and gate five D."
"21 °C or 70° F": "twenty one degrees celsius or seventy degrees fahrenheit."
"100 km/h, 30 MPH, 15 kts":
  "one hundred kilometres per hour, thirty miles per hour, fifteen knots."
"1 mi ahead": "one mile ahead."
"5 mm/h of rain": "five millimetres per hour of rain."
"CO2 is 1200 ppm": "C O two is one thousand two hundred parts per million."
"Say \"gate 5\" now": "say gate five now."
"55x40x20 cm": "fifty five by forty by twenty centimetres."
"Gate 5 Ms Smith": "gate five miz smith."
"5 trains/hour": "five trains per hour."
"1,5 km": "one comma five kilometres."
