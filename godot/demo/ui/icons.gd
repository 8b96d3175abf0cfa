extends RefCounted
## The tools' icons: strokes on a square of 24 units.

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
}


static func of(kind: String, color: Color, size := 28) -> Texture2D:
	return DPITexture.create_from_string(
		'<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 24 24">' % [size, size]
		+ '<path d="%s" stroke="#%s" fill="none" ' % [_STROKES[kind], color.to_html(false)]
		+ 'stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round"/></svg>'
	)
