// Scattered items. INSTANCE_CUSTOM holds: the start of a fade, in steps of 16 seconds and a remainder;
// 4 times the scatter's index, plus 1, plus its growth; and 16 times its turn, plus its snow in eighths.
shader_type canvas_item;
render_mode blend_premul_alpha;

#include "canvas.gdshaderinc"

// A sheet for each scatter: a column for each turn, and a row each for bare and snowy.
uniform sampler2DArray ecotone_sheets : filter_linear_mipmap, repeat_disable;
// For each scatter, the corners of a picture in cells from the item's foot.
uniform vec4 ecotone_frames[256];
// Items fade out as the cells get small.
uniform float ecotone_opacity = 1.0;
uniform float ecotone_enlargement = 1.0;

varying flat float sheet;
varying flat float snow;

void vertex() {
	ivec2 codes = ivec2(round(INSTANCE_CUSTOM.zw));
	int growth = (codes.x & 3) - 1;
	float progress = ecotone_fade(INSTANCE_CUSTOM.x * 16.0 + INSTANCE_CUSTOM.y);
	vec4 frame = ecotone_frames[codes.x >> 2] * ecotone_enlargement;
	sheet = float(codes.x >> 2);
	snow = smoothstep(2.0, 7.0, float(codes.y & 15));
	UV = (VERTEX + vec2(float(codes.y >> 4), 0.0)) / vec2(4.0, 2.0);
	VERTEX = mix(frame.xy, frame.zw, VERTEX) * smoothstep(0.0, 1.0, growth == 0 ? 1.0 : (growth > 0 ? progress : 1.0 - progress));
}

void fragment() {
	// The bias keeps small sprites sharp.
	vec4 bare = texture(ecotone_sheets, vec3(UV, sheet), -0.5);
	vec4 picture = mix(bare, texture(ecotone_sheets, vec3(UV + vec2(0.0, 0.5), sheet), -0.5), snow);
	vec3 color = ecotone_canvas_color(picture.rgb / max(picture.a, 1e-3));
	COLOR = vec4(color * COLOR.rgb, 1.0) * picture.a * COLOR.a * ecotone_opacity;
}
