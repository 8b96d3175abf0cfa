// The fog of war of EcotoneFog2D. UV is a position in axial coordinates, from an even cell.
shader_type canvas_item;
render_mode unshaded;

const int SQUARE = 0;
const int HEX = 1;

uniform sampler2D fog : filter_nearest;
uniform ivec2 first_cell;
uniform int shape;
// The hexes are drawn as rectangles.
uniform bool half_offset_squares;
uniform vec4 unseen_color : source_color;
uniform vec4 explored_color : source_color;

vec2 nearest_hex(vec2 axial) {
	vec3 cube = vec3(axial, -axial.x - axial.y);
	vec3 nearest = round(cube);
	vec3 error = abs(nearest - cube);
	if (error.x > error.y && error.x > error.z) {
		nearest.x = -nearest.y - nearest.z;
	} else if (error.y > error.z) {
		nearest.y = -nearest.x - nearest.z;
	}
	return nearest.xy;
}

vec2 nearest_half_offset_square(vec2 axial) {
	float row = round(axial.y);
	return vec2(round(axial.x + (axial.y - row) / 2.0), row);
}

ivec2 cell_at(vec2 axial) {
	if (shape == SQUARE) {
		return ivec2(round(axial));
	}
	// Flat hexes are pointy ones with x and y swapped.
	vec2 at = shape == HEX ? axial : axial.yx;
	vec2 cell = half_offset_squares ? nearest_half_offset_square(at) : nearest_hex(at);
	cell.x += floor(cell.y / 2.0);
	return ivec2(shape == HEX ? cell : cell.yx);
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
