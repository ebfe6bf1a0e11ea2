# A grammar of announcements. <name> expands to one of its alternatives here, or to a
# value that prompts.py samples.
announcement:
  - The <time> to <place> leaves from platform <small>.
  - The train at platform <small><letter> is the <time> service to <place>.
  - The <time> from <place> is delayed by <small> minutes.
  - We are sorry that the <vehicle> to <place> is cancelled, due to <cause>.
  - This <vehicle> calls at <place>, <place> and <place>.
  - The next stop is <place>.
  - Change here for <place> and <place>.
  - Flight <letter><letter><code> to <place> is now boarding at gate <small>.
  - This is the final call for <person>, travelling to <place>.
  - Would <person> please come to the <spot>?
  - <person>, please go to room <code>.
  - Ticket number <number>, please go to counter <small>.
  - Coaches <small> to <small> are at the <side> of the train.
  - First class is in coach <letter>.
  - The <spot> closes at <clock> pm on <weekday>.
  - The <spot> opens at <clock> am on <day> <month>.
  - It has been closed since <month> <year>, because of <cause>.
  - A return to <place> costs <price>.
  - Your total is <price>.
  - There are <number> spaces on level <small>.
  - For help, call <code>, or ask at the <spot>.
  - The time is <time>.
  - Please <request>.
  - For your safety, please <request>.
  - Attention please, <request>, and <request>.
  - Because of <cause>, the <spot> is closed until <weekday>.
  - The <spot> is on your <side>, next to the <spot>.
  - Is this the <vehicle> to <place>?
  - Have you left a <thing> at the <spot>?
  - Did you say <word>, or <word>?
  - Where is the <spot>?
  - When does the next <vehicle> leave for <place>?
  - A <thing> has been found near the <spot>.
  - <alert>!
  - <alert>.
  - <place>.
  - <small>.
  - <letter> <letter> <letter>, <number>.
person: [<first> <last>, Mr <last>, Mrs <last>, Dr <last>, Ms <first> <last>]
place: >-
  Aberdeen, Amsterdam, Athens, Atlanta, Bangkok, Barcelona, Bath, Beijing, Belfast,
  Berlin, Birmingham, Boston, Brighton, Bristol, Brussels, Cairo, Cambridge, Cardiff,
  Central Station, Chicago, Church Road, Copenhagen, Coventry, Dallas, Delhi, Denver,
  Detroit, Dubai, Dublin, Durham, Edinburgh, Exeter, Geneva, Glasgow, Heathrow, Houston,
  Istanbul, Jakarta, Johannesburg, King's Cross, Lagos, Leeds, Lisbon, Liverpool Street,
  London, Los Angeles, Madrid, Manchester, Melbourne, Miami, Montreal, Munich, Nairobi,
  New York, Newcastle, Norwich, Osaka, Oslo, Oxford, Paris, Perth, Philadelphia,
  Plymouth, Prague, Rome, San Francisco, Seattle, Sheffield, Singapore, Southampton,
  Swansea, Sydney, Tokyo, Toronto, Union Square, Vancouver, Victoria, Vienna, Warsaw,
  Washington, Waterloo, York, Zurich
first: >-
  Ahmed, Alice, Anna, Carlos, Charlotte, Daniel, Elizabeth, Fatima, George, Hannah, Hugh,
  Isabel, James, Joyce, Julia, Keith, Lucy, Maria, Michael, Noah, Olivia, Paul, Priya,
  Rachel, Roy, Ruth, Sarah, Thomas, Victor, William, Yusuf, Zoe
last: >-
  Adams, Baker, Boyd, Brown, Chen, Clarke, Davies, Evans, Fisher, Garcia, Hughes, Jackson,
  Johnson, Khan, Kim, Lopez, Martin, Murphy, Novak, O'Brien, Patel, Roberts, Singh, Smith,
  Suzuki, Taylor, Thompson, Vaughan, Walker, Wright, Young
vehicle: train, bus, flight, ferry, tram, coach, shuttle, service
cause: >-
  a signal failure, heavy snow, engineering work, high winds, a shortage of staff, flooding,
  an earlier incident, thick fog, a power cut, congestion, a security check
spot: >-
  ticket office, information desk, main entrance, waiting room, car park, pharmacy, lift,
  baggage hall, north exit, south stairway, leisure centre, garage, reception, checkout,
  first aid room, meeting point, escalator, restaurant, footbridge, loading bay
side: front, rear, left, right
thing: bag, wallet, passport, phone, jacket, suitcase, watch, bunch of keys, child's toy
weekday: Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday
month: >-
  January, February, March, April, May, June, July, August, September, October, November,
  December
request: >-
  stand behind the yellow line, keep your luggage with you, have your tickets ready,
  leave by the nearest exit, do not use the lifts, hold the handrail, fasten your seat belt,
  move down inside the carriage, stand clear of the doors, wait for further instructions,
  wear ear protection, mind the step, remain calm, switch off your engine, avoid this area,
  let passengers off first, report anything unusual, take all your belongings
alert: >-
  Stop, Go, Wait, Fire, Danger, Caution, Warning, Attention, Welcome, Hello, Goodbye, Help,
  Thank you, Sorry, Next, Evacuate, Emergency, Yes, No, Doors closing, Going up, All clear
