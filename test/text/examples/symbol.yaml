# Written form: spoken form.
"≥ 18, ≈ 5, ~10 min, x ≠ 3":
  "at least eighteen, about five, about ten minutes, X is not three."
"Euston ↔ Crewe": "euston to and from crewe."
"Exit →": "exit, right arrow."
"← Trains": "left arrow trains."
"Settings > Sound": "settings, sound."
"18+ only, 50% off, #3": "eighteen plus only, fifty percent off, number three."
"10⁶ and 5²": "ten to the power of six and five squared."
"A 4* hotel, 2x faster": "a four star hotel, two times faster."
"10 - 5 = 5": "ten minus five equals five."
"Lift ♿": "lift, wheelchair accessible."
"Wait <5 min or >10": "wait less than five minutes or more than ten."
