// For walls, fences and bridges: vertex colours, with a little weathering.
shader_type spatial;
render_mode diffuse_lambert;

#include "common.gdshaderinc"

varying vec2 place;

void vertex() {
	place = VERTEX.xz * 0.5 + VERTEX.y * vec2(0.4, 0.9);
}

void fragment() {
	float stain = texture(ecotone_noise, place).b - 0.5;
	ALBEDO = ecotone_output(COLOR.rgb * (1.0 + 0.4 * stain) * ecotone_dimming);
	ROUGHNESS = 0.9;
	SPECULAR = 0.1;
}
