# Written form: spoken form.
"⚠️ Wet floor 🙂": "wet floor."
"Gate 4🚆5 minutes": "gate four, five minutes."
"CityPass™ and Oyster® cards": "citypass and oyster cards."
"Step-free access: ❌": "step free access, no."
"Toilets: ✅": "toilets, yes."
"🚫 No entry": "no entry."
"Fine of £2\u00a0500": "fine of two thousand five hundred pounds."
"1️⃣ Stay calm": "one stay calm."
