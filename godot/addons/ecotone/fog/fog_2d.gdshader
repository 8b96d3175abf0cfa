// The fog of war of EcotoneFog2D. UV is a position in axial coordinates, from an even cell.
shader_type canvas_item;
render_mode unshaded;

const int SQUARE = 0;
const int HEX = 1;

uniform sampler2D fog : filter_nearest;
uniform ivec2 first_cell;
uniform int shape;
uniform vec4 unseen_color : source_color;
uniform vec4 explored_color : source_color;

ivec2 cell_at(vec2 axial) {
	if (shape == SQUARE) {
		return ivec2(round(axial));
	}
	vec3 cube = vec3(axial, -axial.x - axial.y);
	vec3 nearest = round(cube);
	vec3 error = abs(nearest - cube);
	if (error.x > error.y && error.x > error.z) {
		nearest.x = -nearest.y - nearest.z;
	} else if (error.y > error.z) {
		nearest.y = -nearest.x - nearest.z;
	}
	vec2 shift = floor(nearest.yx / 2.0);
	return ivec2(nearest.xy + (shape == HEX ? vec2(shift.x, 0.0) : vec2(0.0, shift.y)));
}

void fragment() {
	ivec2 cell = cell_at(UV) - first_cell;
	ivec2 size = textureSize(fog, 0);
	if (min(cell.x, cell.y) < 0 || cell.x >= size.x || cell.y >= size.y) {
		discard;
	}
	float visibility = texelFetch(fog, cell, 0).r * 255.0;
	COLOR = visibility < 0.5 ? unseen_color : (visibility < 1.5 ? explored_color : vec4(0.0));
}
