# Written form: spoken form.
"Go to example.travel/live-times?stop=12.":
  "go to example dot travel slash live dash times question mark stop equals twelve."
"Email j.smith_2@mail.example.co.uk now":
  "email J dot smith underscore two at mail dot example dot co dot U K now."
"Visit mta.info or tfl.gov.uk.": "visit mta dot info or T F L dot gov dot U K."
"The hub is at 192.168.1.20.":
  "the hub is at one nine two dot one six eight dot one dot two oh."
"Follow @CityRail and #TrainDelays": "follow at city rail and hashtag train delays."
"Closed.Use the stairs": "closed. use the stairs."
"HTTPS://EXAMPLE.ORG/A": "example dot org slash A."
