extends RefCounted
## The icons of tools, yields and resources: strokes on a square of 24 units.

const _STROKES: Dictionary[String, String] = {
	"scout": "M7 22V2M7 3h13l-3.5 4L20 11H7M3.5 22h7",
	"fortress": "M3 21V5h4v3h3V5h4v3h3V5h4v16ZM9.5 21v-5a2.5 2.5 0 0 1 5 0v5",
	"necromancer_tower": "M7 22l2-11-2.5-2V3L9.5 7h5l3-4v6L15 11l2 11ZM12 15v3M12 2v1.5",
	"oasis":
		"M12 8q2 6 0 11M12 8Q7 4 3 10M12 8q5-4 9 2M12 8Q10 2 6 3M12 8q2-6 6-5M12 8q-4 1-4.5 6"
		+ "M3 21.5q3-2 6 0t6 0 6 0",
	"frost_well":
		"M12 2v20M3.3 7l17.4 10M3.3 17L20.7 7M9.5 3.5L12 6l2.5-2.5M9.5 20.5L12 18"
		+ "l2.5 2.5M3.4 10.4L6.8 9 6 5.6M20.6 13.6L17.2 15l.8 3.4M6 18.4L6.8 15"
		+ "l-3.4-1.4M18 5.6L17.2 9l3.4 1.4",
	"upheaval": "M2 21L9 7l4.5 9L16 12.5 22 21ZM19 9V2M16 5l3-3 3 3",
	"sinkhole": "M2 12h3q2 9 7 9t7-9h3M12 2v11M8.5 9.5L12 13l3.5-3.5",
	"rainstorm":
		"M7 14a4 4 0 0 1-.5-8 5.5 5.5 0 0 1 10.5 0 4 4 0 0 1 0 8ZM8 17.5l-1 3.5"
		+ "M12.5 17.5l-1 3.5M17 17.5l-1 3.5",
	"wildfire":
		"M12 2q1 4 4.5 7.5T19 16a7.1 7.1 0 0 1-14 0q-.3-3.5 2.5-6.5Q8 12 10 12.5 9 6 12 2Z",
	"dam": "M12 3h4l5 18h-9ZM2 7q2.5-2 5 0t5 0M2 12q2.5-2 5 0t5 0M2 17q2.5-2 5 0t5 0",
	"canal": "M1.5 7H5l3.5 13h7L19 7h3.5M6.5 12.5q1.8-1.8 3.7 0t3.6 0 3.7 0",
	"remove": "M5 5l14 14M19 5L5 19",
	"move": "M3 20q9 1 9-7t8-8M16 1.5L20.5 5 17 9",
	"settler": "M11 2a2.5 2.5 0 1 0 .1 0M11 8l-1 7-3 7M10 15l4 3v4M11 9l3 3h4M18 6v16M10.5 9L6 13",
	"boat": "M2 16h20l-4 5H6ZM12 16V2q7 5 7 11h-7M9 6l-4 7h4Z",
	"city": "M2 21V12l4.5-4 4.5 4v9M11 12V6l4-4 4 4v7h3v8H2M15 9v2M15 21v-4M6.5 21v-4",
	"road": "M8 3L3 21M16 3l5 18M12 4v3M12 10.5v3M12 17v4",
	"chop": "M4 22L17 4M11 4l8 6 3 1q-1 5-6 6l-1-4-6-6Z",
	"farm": "M2 21l4-9h12l4 9ZM10 12l-1.5 9M14 12l1.5 9M12 9V5M12 6Q8 6 7 2q5 0 5 4 0-4 5-4-1 4-5 4",
	"mine": "M3 21L17 7M7 3q12 0 14 14Q16 8 7 3Z",
	"buy": "M12 2l9 5v10l-9 5-9-5V7ZM12 8v8M8 12h8",
	"food": "M12 8Q4 4 4 13q1 10 8 8 7 2 8-8 0-9-8-5 0-4 3-6",
	"production": "M4 21l10-10M9 6l4-4 9 9-4 4Z",
	"gold": "M12 3a9 9 0 1 0 .1 0M12 7l3.5 5-3.5 5-3.5-5Z",
	"science": "M8 3h8M10 3v7L4 21h16l-6-11V3M7 16h10",
	"culture": "M9 18V5l11-2v13a3 3 0 1 1 0-.1M9 18a3 3 0 1 1 0-.1",
	"iron": "M2 7h20q-1 5-7 5v4l3 3H7l3-3v-4Q4 12 2 7Z",
	"horses": "M6 21h13Q20 6 11 5L9 2 8 6l-4 7 3 2 5-3q0 4-6 9Z",
	"coal": "M3 20l2-7 6-1 3 8ZM14 20h7l-1-7-5-2-4 1M7 12l2-7 6-1 2 7",
	"wheat": "M12 22V2M12 9L7 4M12 9l5-5M12 14L6 9M12 14l6-5M12 19l-6-5M12 19l6-5",
	"deer": "M8 12h8l-4 10ZM10 12Q4 9 4 2M6 8l4-4M14 12q6-3 6-10M18 8l-4-4",
	"fish": "M2 12q8-10 15 0l5-5v10l-5-5q-7 10-15 0ZM7 11.5h.1",
	"silk": "M5 3h14M5 21h14M8 3v18M16 3v18M8 9l8-3M8 14l8-3M8 19l8-3",
	"spices": "M14 7q6-1 6 4Q17 22 3 20q10-4 11-13ZM17 7q0-4 3-5",
	"gems": "M7 4h10l5 6-10 11L2 10ZM2 10h20M9 10l3 11 3-11",
	"wine": "M6 3h12q1 11-6 11T6 3ZM12 14v7M8 21h8M6 8h12",
}


static func of(kind: String, color: Color, size := 28) -> Texture2D:
	return DPITexture.create_from_string(
		'<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 24 24">' % [size, size]
		+ '<path d="%s" stroke="#%s" fill="none" ' % [_STROKES[kind], color.to_html(false)]
		+ 'stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round"/></svg>'
	)
