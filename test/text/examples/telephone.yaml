# Written form: spoken form.
"Call (202) 555-0147 or 1-800-555-0199.":
  "call two oh two, five five five, oh one four seven or one, eight oh oh, five five five, oh one nine nine."
"Ring 0800 123 4567 or +44 (0)20 7946 0958.":
  "ring oh eight oh oh, one two three, four five six seven or plus four four, oh, two oh, seven nine four six, oh nine five eight."
"Text STOP to 61016": "text stop to six one oh one six."
"Call the police on 101.": "call the police on one oh one."
"Dial 112.": "dial one one two."
"The emergency number is 112": "the emergency number is one one two."
"Call 511 for updates": "call five one one for updates."
"Press # then 1, or the * key.": "press hash then one, or the star key."
"Dial *67 or *123#": "dial star six seven or star one two three hash."
"Call 1-800-FLOWERS": "call one, eight oh oh flowers."
"Call 555-0100": "call five five five, oh one oh oh."
"Allow 500-1000 metres": "allow five hundred to one thousand metres."
"Call at 1430.": "call at fourteen thirty."
"Lost property: 020 7946 0958":
  "lost property, oh two oh, seven nine four six, oh nine five eight."
"Tel. 01632 960123 ext. 204":
  "telephone oh one six three two, nine six oh one two three extension two oh four."
