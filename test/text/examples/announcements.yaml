# Written form: spoken form.
"The 0742 to Cardiff Central is running approx. 12 mins late & will now depart from Plat. 3b.":
  "the oh seven forty two to cardiff central is running approximately twelve minutes late and will now depart from platform three B."
"Coaches A-D are at the front; First Class is in coach K.":
  "coaches A to D are at the front, first class is in coach K."
"Due to a points failure nr. Stoke-on-Trent, journeys may be extended by 20-30 mins until 21:00.":
  "due to a points failure near stoke on trent, journeys may be extended by twenty to thirty minutes until twenty one hundred."
"Replacement buses run every 15-20 min from Stop C, 23:30-05:15, Sat 16 & Sun 17 Jan.":
  "replacement buses run every fifteen to twenty minutes from stop C, twenty three thirty to oh five fifteen, saturday the sixteenth and sunday the seventeenth of january."
"Platform 11 - 17:48 Brighton - 8 coaches":
  "platform eleven, seventeen forty eight brighton, eight coaches."
"Penalty fare: £100 (reduced to £50 if paid within 21 days).":
  "penalty fare, one hundred pounds, reduced to fifty pounds if paid within twenty one days."
"Text BTP on 61016 or call 0800 40 50 40. In an emergency, always dial 999.":
  "text B T P on six one oh one six or call oh eight oh oh, four oh, five oh, four oh. in an emergency, always dial nine nine nine."
"Lift out of order\nPlatform 2\n10 minutes' walk via Station Rd.":
  "lift out of order. platform two, ten minutes walk via station road."
"Jan 9 - 12, Fri 9:45 PM to Mon 5:00 AM: no [G] between Court Sq and Bedford-Nostrand Avs.":
  "january ninth to twelfth, friday nine forty five P M to monday five A M, no G between court square and bedford nostrand avenues."
"Uptown [4][6] trains skip 28 St, 33 St and 51 St.":
  "uptown four, six trains skip twenty eighth street, thirty third street and fifty first street."
"For service to 149 St-Grand Concourse, take the Bx19 or transfer at E 180 St.":
  "for service to one hundred and forty ninth street grand concourse, take the B X nineteen or transfer at east one hundred and eightieth street."
"Q70 SBS buses are detoured from Roosevelt Av/61 St to LGA Terminal B.":
  "Q seventy S B S buses are detoured from roosevelt avenue slash sixty first street to L G A terminal B."
"Off-peak fares are $2.90/ride or $34/week; kids under 44\" ride free.":
  "off peak fares are two dollars ninety per ride or thirty four dollars per week, kids under forty four inches ride free."
"<p>Elevator <strong>EL224</strong> at 14 St&ndash;Union Sq isn&rsquo;t in service.</p>":
  "elevator E L two two four at fourteenth street union square isn't in service."
"St. George ferries run every 1/2 hr after 11:30PM.":
  "saint george ferries run every half hour after eleven thirty P M."
"Flight UA 1482 to St. Louis is now boarding rows 20-35 at Gate C17.":
  "flight U A one four eight two to saint louis is now boarding rows twenty to thirty five at gate C seventeen."
"BA0117 to New York JFK: new departure time 1645, gate closes 1615.":
  "B A oh one one seven to new york J F K, new departure time sixteen forty five, gate closes sixteen fifteen."
"Liquids must be ≤100ml and fit in a 20cm x 20cm bag.":
  "liquids must be at most one hundred millilitres and fit in a twenty centimetres by twenty centimetres bag."
"Cabin bags: max. 56 x 45 x 25cm, 23kg/51lbs.":
  "cabin bags, maximum fifty six by forty five by twenty five centimetres, twenty three kilograms, fifty one pounds."
"Would passengers Mr. & Mrs. O'Neill and Dr. A. Haddad please contact Desk 14.":
  "would passengers mister and missus o'neill and doctor A haddad please contact desk fourteen."
"Security wait: T2 ~15 min, T3 <5 min.":
  "security wait, T two about fifteen minutes, T three less than five minutes."
"Baggage from AF1680 is on belts 6/7.":
  "baggage from A F one six eight oh is on belts six and seven."
"Short-stay parking is €4,50 per 30 min, or €38/day.":
  "short stay parking is four euros fifty per thirty minutes, or thirty eight euros per day."
"The local time is 6:05 a.m. and it's -4°C (25°F).":
  "the local time is six oh five A M and it's minus four degrees celsius, twenty five degrees fahrenheit."
"Free Wi-Fi: join AIRPORT_GUEST or visit wifi.example.aero.":
  "free wi fi, join airport guest or visit wifi dot example dot aero."
"Power banks >160Wh are not allowed; 100-160Wh need approval.":
  "power banks more than one hundred and sixty watt hours are not allowed, one hundred to one hundred and sixty watt hours need approval."
"Boarding groups 1-3 & seats 1A-4F ✈️ Gate 22":
  "boarding groups one to three and seats one A to four F, gate twenty two."
"Declare cash of US$10,000+ or goods over £390.":
  "declare cash of ten thousand U S dollars plus or goods over three hundred and ninety pounds."
"Flight duration is 7h05 with a 1h 45m layover.":
  "flight duration is seven hours five minutes with a one hour forty five minutes layover."
"Shuttle to Lots E/F departs at :15 and :45 past the hour.":
  "shuttle to lots E and F departs at fifteen and forty five past the hour."
"M6 J15-J16 N/B: 2 of 3 lanes closed, delays of 45 mins.":
  "M six J fifteen to J sixteen northbound, two of three lanes closed, delays of forty five minutes."
"CRASH ON I-80 WB AT EXIT 47B. 2 RT LANES BLOCKED. USE ALT RTE.":
  "crash on i eighty westbound at exit forty seven B. two right lanes blocked. use alternate route."
"Low bridge 4.2m (13'9\") in 300 yds.":
  "low bridge four point two metres, thirteen feet nine inches, in three hundred yards."
"Speed limit 50mph for next 2½ miles.":
  "speed limit fifty miles per hour for next two and a half miles."
"A1(M) closed overnight 20:00–06:00, 11/01–22/01.":
  "A one, M, closed overnight twenty hundred to oh six hundred, eleven slash oh one to twenty two slash oh one."
"Weight limit 7.5t except for access.":
  "weight limit seven point five tonnes except for access."
"Chains required on Hwy 50 above 5,000 ft; winds 35-45 mph, gusts to 60.":
  "chains required on highway fifty above five thousand feet, winds thirty five to forty five miles per hour, gusts to sixty."
"Road work on N. Lake Dr. from Oak Ave. to 5th St. begins Mon., Feb. 1.":
  "road work on north lake drive from oak avenue to fifth street begins monday, february first."
"Toll: $4.75 w/ E-ZPass®, $9.50 w/o.":
  "toll, four dollars seventy five with E Z pass, nine dollars fifty without."
"Downtown 12 MIN\nAirport 25 MIN": "downtown twelve minutes. airport twenty five minutes."
"Visibility <1/4 mi on SR-99 near Mt. Vernon Blvd.":
  "visibility less than a quarter mile on S R ninety nine near mount vernon boulevard."
"EV charging: 150kW, 79p/kWh, max stay 90 min.":
  "E V charging, one hundred and fifty kilowatts, seventy nine pence per kilowatt hour, max stay ninety minutes."
"Steep hill 1:5, next 800m.": "steep hill one to five, next eight hundred metres."
"AMBER ALERT: gray sedan, CA plate 7ABC123. Call 9-1-1.":
  "amber alert, gray sedan, california plate seven A B C one two three. call nine, one, one."
"Car park FULL 🚗 Next: 2nd left, 120 spaces.":
  "car park full, next, second left, one hundred and twenty spaces."
"The living room is 21.5°C, humidity 48%, CO₂ 950ppm.":
  "the living room is twenty one point five degrees celsius, humidity forty eight percent, C O two, nine hundred and fifty parts per million."
"Your 25-min timer ends in 30s.": "your twenty five minute timer ends in thirty seconds."
"Front door unlocked at 7:02pm by code #4821.":
  "front door unlocked at seven oh two P M by code four eight two one."
"Today: 3°/-2°, 60% chance of snow, 5-8cm.":
  "today, three degrees, minus two degrees, sixty percent chance of snow, five to eight centimetres."
"You used 12.4kWh yesterday (+8% vs. last wk), costing £3.07.":
  "you used twelve point four kilowatt hours yesterday, plus eight percent versus last week, costing three pounds seven."
"Reminder: Dr Patel, Thurs 14th Jan @ 9.40am, St Mary's Hosp.":
  "reminder, doctor patel, thursday the fourteenth of january at nine forty A M, saint mary's hospital."
"Smoke alarm battery low (2.4V). Replace w/ 2x AA.":
  "smoke alarm battery low, two point four volts. replace with two times A A."
"Take 1½ tablets (250mg) 3x/day.":
  "take one and a half tablets, two hundred and fifty milligrams, three times per day."
"Preheat the oven to 180C/350F and add 3/4 cup of milk.":
  "preheat the oven to one hundred and eighty C slash three hundred and fifty F and add three quarters of a cup of milk."
"**Leak detected** in Bathroom #2 💧 Water is off.":
  "leak detected in bathroom number two, water is off."
"Router firmware v2.10.4 installed; speed 940/110 Mbps.":
  "router firmware V two point ten point four installed, speed nine hundred and forty, one hundred and ten megabits per second."
"Missed call from +1 (415) 555-0132 at 10:15.":
  "missed call from plus one, four one five, five five five, oh one three two at ten fifteen."
"Your order 114-2290347-5521 arrives 1/12 between 2-4pm.":
  "your order one one four, two two nine oh three four seven, five five two one arrives one slash twelve between two and four P M."
"Bins: recycling on Wed, garden waste every 2 wks (Mar–Nov).":
  "bins, recycling on wednesday, garden waste every two weeks, march to november."
"Freezer is at −18 °C; door open for 2m 10s.":
  "freezer is at minus eighteen degrees celsius, door open for two minutes ten seconds."
"Pl. 4: the 16:02 to Ely is formed of 4 cars, not 8.":
  "platform four, the sixteen oh two to ely is formed of four cars, not eight."
"Trains btwn Leeds & York can't run 22-24 Feb; tickets valid on the X84 bus.":
  "trains between leeds and york can't run the twenty second to the twenty fourth of february, tickets valid on the X eighty four bus."
"The 08.15 from St Erth is 1hr 5mins late.":
  "the oh eight fifteen from saint erth is one hour five minutes late."
"Off-Peak Day Return £12.40, Anytime £23 - 1/3 off with a Railcard.":
  "off peak day return twelve pounds forty, anytime twenty three pounds, a third off with a railcard."
"Next trains: 2, 7 & 14 min": "next trains, two, seven and fourteen minutes."
"Last train 00:12 (Sun 23:40)": "last train oh oh twelve, sunday twenty three forty."
"Zones 1-2 daily cap: £8.90. Under 11s go free.":
  "zones one to two daily cap, eight pounds ninety. under elevens go free."
"See it. Say it. Sorted. Text 61016.": "see it. say it. sorted. text six one oh one six."
"Northbound [N] trains run on the [R] line from Canal St to 57 St-7 Av.":
  "northbound N trains run on the R line from canal street to fifty seventh street seventh avenue."
"Trains run every 8-12 min, days & evenings, thru Mar 2027.":
  "trains run every eight to twelve minutes, days and evenings, through march twenty twenty seven."
"Use the entrance at the SW corner of 42nd St & 8th Ave.":
  "use the entrance at the southwest corner of forty second street and eighth avenue."
"The 7:14 AM from Ronkonkoma due Penn Sta at 8:31 AM is 10-15 min. late.":
  "the seven fourteen A M from ronkonkoma due penn station at eight thirty one A M is ten to fifteen minutes late."
"Track 9 -> Track 12": "track nine to track twelve."
"Red Line: shuttles replace svc between JFK/UMass and Ashmont, 2/5-2/14.":
  "red line, shuttles replace service between J F K slash U mass and ashmont, two slash five to two slash fourteen."
"### Planned works\n* Sat: no trains\n* Sun: 2 trains/hr":
  "planned works. saturday, no trains. sunday, two trains per hour."
"DL 88 to Paris-CDG is delayed until 9:50p.":
  "D L eighty eight to paris C D G is delayed until nine fifty P M."
"Gate change: from A4 to B22A.": "gate change, from A four to B twenty two A."
"Check-in closes 45 mins before departure (60 for int'l flights).":
  "check in closes forty five minutes before departure, sixty for international flights."
"Overweight bags (23-32 kg) cost $100 ea.":
  "overweight bags, twenty three to thirty two kilograms, cost one hundred dollars each."
"We're cruising at 37,000ft, ETA 14:25 CET.":
  "we're cruising at thirty seven thousand feet, E T A fourteen twenty five C E T."
"Seat 23C, Zone 4, Seq. 117":
  "seat twenty three C, zone four, sequence one hundred and seventeen."
"Pax Nguyen/Thi, pls proceed to Gate 9 ASAP.":
  "pax nguyen slash thi, please proceed to gate nine asap."
"Taxi to the city: approx. €55-€62.":
  "taxi to the city, approximately fifty five euros to sixty two euros."
"Terminal 1 ← | Terminal 2 →": "terminal one left arrow, terminal two, right arrow."
"Lost & Found: Level -1, tel. +49 69 690-66359.":
  "lost and found, level minus one, telephone plus four nine, six nine, six nine oh, six six three five nine."
"Exchange rate: 1 GBP = 1.17 EUR": "exchange rate, one pound equals one euro seventeen."
"Vouchers worth CA$15 were sent to your e-mail; see fly.example.ca/help#meals.":
  "vouchers worth fifteen canadian dollars were sent to your E mail, see fly dot example dot ca slash help hash meals."
"Runway 27L is closed 0100-0430Z.":
  "runway twenty seven L is closed oh one oh oh to oh four three oh Z."
"Children aged 2–11 pay 75%.": "children aged two to eleven pay seventy five percent."
"<speak>Flight <say-as interpret-as=\"characters\">KL</say-as> 1008 is <prosody rate=\"slow\">cancelled</prosody>.</speak>":
  "flight K L one oh oh eight is cancelled."
"A14 J23 - J24 closed, diversion via A1307.":
  "A fourteen J twenty three to J twenty four closed, diversion via A one three oh seven."
"LEFT LN CLOSED 1/2 MI AHEAD": "left lane closed a half mile ahead."
"I-405 S TO US-101 18 MINS": "i four oh five south to U S one oh one, eighteen minutes."
"No parking 8AM-6PM Mon-Sat, except Sun.":
  "no parking eight A M to six P M monday to saturday, except sunday."
"HOV 2+ only, 6-9 AM.": "H O V two plus only, six to nine A M."
"Fog: slow to 40 km/h, keep 100m apart.":
  "fog, slow to forty kilometres per hour, keep one hundred metres apart."
"Fine: $250-$1,000 (Sec. 21453).":
  "fine, two hundred and fifty dollars to one thousand dollars, section twenty one thousand four hundred and fifty three."
"Bridge opens at 3:30 & 4:45; expect 10+ min delays.":
  "bridge opens at three thirty and four forty five, expect ten plus minutes delays."
"Road temp -1.5°C. Ice likely 4-8am.":
  "road temperature minus one point five degrees celsius. ice likely four to eight A M."
"Unleaded 142.9p/L, diesel 149.9p/L":
  "unleaded one hundred and forty two point nine pence per litre, diesel one hundred and forty nine point nine pence per litre."
"Turn left on E. 3rd St., then right onto Dr. Martin Luther King Jr. Way.":
  "turn left on east third street, then right onto doctor martin luther king junior way."
"Exit 12A/B closed; use Exit 13.": "exit twelve A slash B closed, use exit thirteen."
"6% grade next 5 mi. Trucks >26,000 lbs use low gear.":
  "six percent grade next five miles. trucks more than twenty six thousand pounds use low gear."
"Your destination, 221B Baker St, is on the left in 50 m.":
  "your destination, two hundred and twenty one B baker street, is on the left in fifty metres."
"Tunnel closed 10pm 3rd Feb - 5am 4th Feb.":
  "tunnel closed ten P M the third of february to five A M the fourth of february."
"Thermostat set to 68°F until 6:30 a.m. Good night.":
  "thermostat set to sixty eight degrees fahrenheit until six thirty A M. good night."
"Washer done in 1:15.": "washer done in one fifteen."
"Garage door has been open for 2h.": "garage door has been open for two hours."
"Air quality: PM2.5 is 35 µg/m³ (AQI 101).":
  "air quality, P M two point five is thirty five micrograms per cubic metre, A Q I one hundred and one."
"Solar made 4.2kW at noon; battery at 80%->95%.":
  "solar made four point two kilowatts at noon, battery at eighty percent to ninety five percent."
"Motion at the side gate, 02:14:09 on 07/01/2027.":
  "motion at the side gate, oh two fourteen and nine seconds on oh seven, oh one, twenty twenty seven."
"Rain 0.25in, wind NW 12-18mph, 1013 hPa.":
  "rain zero point two five inches, wind northwest twelve to eighteen miles per hour, one thousand and thirteen hectopascals."
"Mum's b'day is on the 3rd. Call her on 07700 900123.":
  "mum's b'day is on the third. call her on oh seven seven oh oh, nine oh oh one two three."
"Shopping list:\n2 l milk\n6 eggs\n500 g rice":
  "shopping list, two litres milk, six eggs, five hundred grams rice."
"Your PIN is 0420. Don't share it.": "your pin is oh four two oh. don't share it."
"Lights dimmed to 30% in Bedroom 2 - 5 lights on.":
  "lights dimmed to thirty percent in bedroom two, five lights on."
"Bill due: $1,204.50 by Jan. 31st.":
  "bill due, one thousand two hundred and four dollars fifty by january thirty first."
"Storage is 95% full (1.9TB/2TB).":
  "storage is ninety five percent full, one point nine terabytes, two terabytes."
"Water use: 1.2 m3 today, 340 L more than avg.":
  "water use, one point two cubic metres today, three hundred and forty litres more than average."
"Dentist @ 3:15pm w/ Dr. St. John ✅":
  "dentist at three fifteen P M with doctor saint john."
"The 11:27 Avanti service to Glasgow Central has been delayed by approx. 25 minutes.":
  "the eleven twenty seven avanti service to glasgow central has been delayed by approximately twenty five minutes."
"Platform 6 for the 1853 to Peterborough, calling at Stevenage (1916) and Hitchin.":
  "platform six for the eighteen fifty three to peterborough, calling at stevenage, nineteen sixteen, and hitchin."
"Engineering work: no trains between Slough & Reading, 27-29 March.":
  "engineering work, no trains between slough and redding, the twenty seventh to the twenty ninth of march."
"Tickets bought on board cost £6.50 more; children 5-15 travel for £1.":
  "tickets bought on board cost six pounds fifty more, children five to fifteen travel for one pound."
"Wheelchair spaces are in coaches B/C.": "wheelchair spaces are in coaches B and C."
"Next train\n4 min\n10 cars": "next train, four minutes, ten cars."
"Help point: press the green button or ring 0345 748 4950.":
  "help point, press the green button or ring oh three four five, seven four eight, four nine five oh."
"[7] trains aren't stopping at 103 St-Corona Plaza in either direction.":
  "seven trains aren't stopping at one hundred and third street corona plaza in either direction."
"Take the M15 bus on 2 Av or walk to 86 St.":
  "take the M fifteen bus on second avenue or walk to eighty sixth street."
"Weekends, 12:01 AM Sat - 5 AM Mon, Feb 6 - 8.":
  "weekends, twelve oh one A M saturday to five A M monday, february sixth to eighth."
"Plan your trip at new.example.info/alerts.":
  "plan your trip at new dot example dot info slash alerts."
"The escalator at King's Cross St. Pancras is out of service until mid-April.":
  "the escalator at king's cross saint pancras is out of service until mid april."
"<b>Line 3</b>: 5&ndash;10 min delays due to a medical emergency.":
  "line three, five to ten minutes delays due to a medical emergency."
"Reduced fare: $1.45 for riders 65+.":
  "reduced fare, one dollar forty five for riders sixty five plus."
"Buses 12, 36 & 436 are diverted via Camberwell New Rd.":
  "buses twelve, thirty six and four hundred and thirty six are diverted via camberwell new road."
"Final call for flight EK 030 to Dubai, Gate A12.":
  "final call for flight E K oh three oh to dubai, gate A twelve."
"LH 903 will now depart at 19:10 (was 18:25).":
  "L H nine hundred and three will now depart at nineteen ten, was eighteen twenty five."
"Boarding rows 30-45; rows 1-29 please remain seated.":
  "boarding rows thirty to forty five, rows one to twenty nine please remain seated."
"Carry-ons may not exceed 22 x 14 x 9 in.":
  "carry ons may not exceed twenty two by fourteen by nine inches."
"Passenger Ms. K. Tanaka, please return to Security Lane 3.":
  "passenger miz K tanaka, please return to security lane three."
"Bags from Zürich: Carousel 5 - 10 mins.": "bags from zurich, carousel five, ten minutes."
"The temperature in Oslo is −7°C, with winds of 25 km/h.":
  "the temperature in oslo is minus seven degrees celsius, with winds of twenty five kilometres per hour."
"Lounge access is $59/person for up to 3 hrs.":
  "lounge access is fifty nine dollars per person for up to three hours."
"Terminals 2 & 3 are a 5-10 min walk →":
  "terminals two and three are a five to ten minutes walk, right arrow."
"Liquids: 3.4oz (100ml) or less.":
  "liquids, three point four ounces, one hundred millilitres, or less."
"Parking: 0-2h €6, 2-4h €10.":
  "parking, zero to two hours six euros, two to four hours ten euros."
"Wi-Fi code: 7731-0942.": "wi fi code, seven seven three one, oh nine four two."
"Do NOT leave bags unattended ⚠️": "do not leave bags unattended."
"Gate B7 - 14:55 - Boarding": "gate B seven, fourteen fifty five, boarding."
"For rebooking, call 1-888-555-0123 (24/7).":
  "for rebooking, call one, eight eight eight, five five five, oh one two three, twenty four seven."
"M1 southbound closed J24-J23A; allow an extra 1-2 hrs.":
  "M one southbound closed J twenty four to J twenty three A, allow an extra one to two hours."
"ACCIDENT 3 MI AHEAD, EXPECT 20 MIN DELAY":
  "accident three miles ahead, expect twenty minutes delay."
"I-5 NB: right 2 lanes closed at NE 45th St.":
  "i five northbound, right two lanes closed at northeast forty fifth street."
"Roadworks start 18/01/2027 for 6 wks.":
  "roadworks start the eighteenth of january twenty twenty seven for six weeks."
"Max width 6'6\", max weight 3.5t.":
  "max width six feet six inches, max weight three point five tonnes."
"Congestion charge £18, 7am-6pm Mon–Fri.":
  "congestion charge eighteen pounds, seven A M to six P M monday to friday."
"Services 1m": "services one M."
"Speed limit 25 mph on Elm Dr. between 7:30-8:30 a.m.":
  "speed limit twenty five miles per hour on elm drive between seven thirty and eight thirty A M."
"US 20 is closed at Mile 114.5 due to flooding.":
  "U S twenty is closed at mile one hundred and fourteen point five due to flooding."
"Take Exit 9 toward St. Paul/Minneapolis.":
  "take exit nine toward saint paul slash minneapolis."
"In 1/4 mile, turn right onto W. Jefferson Blvd.":
  "in a quarter mile, turn right onto west jefferson boulevard."
"Snow: 4-6\" expected by 5 p.m. Tues.":
  "snow, four to six inches expected by five P M tuesday."
"Level 3: 42 spaces\nLevel 4: FULL": "level three, forty two spaces. level four, full."
"Report potholes at 311 or city.example.gov.":
  "report potholes at three one one or city dot example dot gov."
"Tolls rise 5% to $8.40 on July 1.":
  "tolls rise five percent to eight dollars forty on july first."
"It's 7:45. Your 8:00 meeting with Dr. Ruiz starts in 15 min.":
  "it's seven forty five. your eight o'clock meeting with doctor ruiz starts in fifteen minutes."
"Outside it's 54°F, feels like 49°.":
  "outside it's fifty four degrees fahrenheit, feels like forty nine degrees."
"The dryer will finish in 1h 10m.": "the dryer will finish in one hour ten minutes."
"Battery at 15%; about 40 mi of range left.":
  "battery at fifteen percent, about forty miles of range left."
"Set the oven to 220 °C for 35–40 minutes.":
  "set the oven to two hundred and twenty degrees celsius for thirty five to forty minutes."
"Your parcel (No. 5532) arrives between 10:15 and 11:15.":
  "your parcel, number five thousand five hundred and thirty two, arrives between ten fifteen and eleven fifteen."
"Electricity is 24.5p per kWh from 4-7pm.":
  "electricity is twenty four point five pence per kilowatt hour from four to seven P M."
"Back door opened 3x since 11pm.": "back door opened three times since eleven P M."
"🎂 Anna's 40th is on Sat, 6 Feb.": "anna's fortieth is on saturday, the sixth of february."
"New e-mail from billing@power-co.example.com: £82.16 is due.":
  "new E mail from billing at power dash co dot example dot com, eighty two pounds sixteen is due."
"Water heater: 55°C → 60°C.":
  "water heater, fifty five degrees celsius to sixty degrees celsius."
"Noise in the nursery reached 72 dB at 3:05 AM.":
  "noise in the nursery reached seventy two decibels at three oh five A M."
"Add 2 lbs of potatoes & ½ gal of milk to the list.":
  "add two pounds of potatoes and a half gallon of milk to the list."
"CO detected! Leave now & call 911.": "C O detected! leave now and call nine one one."
"Humidity is 62% (±3%), pressure 29.92 inHg.":
  "humidity is sixty two percent, plus or minus three percent, pressure twenty nine point nine two inches of mercury."
