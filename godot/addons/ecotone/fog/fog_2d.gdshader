// The fog of war of EcotoneFog2D. UV is a position in axial coordinates, from the texture's first cell.
shader_type canvas_item;
render_mode unshaded;

#include "fog.gdshaderinc"

// The first cell to cover. The texture may start a column or a row before it.
uniform vec2 first_cell;
uniform vec4 unseen_color : source_color;
uniform vec4 explored_color : source_color;

void fragment() {
	EcotoneFogMap map = ecotone_fog_map();
	map.period = vec2(0.0);
	vec2 cell = ecotone_fog_cell(map, ecotone_fog_nearest(map, UV));
	int visibility = ecotone_fog_read(map, cell, ECOTONE_VISIBLE);
	if (visibility == ECOTONE_VISIBLE || any(lessThan(cell, first_cell))) {
		discard;
	}
	COLOR = visibility == ECOTONE_UNSEEN ? unseen_color : explored_color;
}
