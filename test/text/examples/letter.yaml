# Written form: spoken form.
"A and C trains": "A and C trains."
"[A][C] trains skip [1] stops": "A, C trains skip one stops."
"The U.S. Embassy is closed.": "the U S embassy is closed."
"DO NOT ENTER, WET FLOOR": "do not enter, wet floor."
"A train is due at bay A": "a train is due at bay A."
