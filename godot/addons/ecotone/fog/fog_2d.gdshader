// The fog of war of EcotoneFog2D. UV is a position in axial coordinates, from the texture's first cell.
shader_type canvas_item;
render_mode unshaded;

#include "fog.gdshaderinc"

// The first cell to cover. The texture may start a column or a row before it.
uniform vec2 first_cell;
// Over a terrain, which has no tiles for the fog to follow.
uniform bool is_soft;
uniform vec4 unseen_color : source_color;
uniform vec4 explored_color : source_color;

void fragment() {
	EcotoneFogMap map = ecotone_fog_map();
	map.period = vec2(0.0);
	vec2 cell = ecotone_fog_cell(map, ecotone_fog_nearest(map, UV));
	// A terrain's rim lies past its outermost cells.
	cell = is_soft ? clamp(cell, first_cell, map.size - 1.0) : cell;
	int visibility = ecotone_fog_read(map, cell, ECOTONE_VISIBLE);
	if (is_soft) {
		vec3 shares = ecotone_fog_shares(map, UV, visibility);
		vec4 explored = vec4(explored_color.rgb, explored_color.a * (1.0 - smoothstep(0.3, 0.8, shares.z)));
		COLOR = mix(explored, unseen_color, smoothstep(0.2, 0.65, shares.x));
	} else if (visibility == ECOTONE_VISIBLE || any(lessThan(cell, first_cell))) {
		discard;
	} else {
		COLOR = visibility == ECOTONE_UNSEEN ? unseen_color : explored_color;
	}
}
