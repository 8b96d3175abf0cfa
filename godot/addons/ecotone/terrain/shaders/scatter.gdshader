// For scattered items: vertex colours times a texture, with growth and wind.
shader_type spatial;
render_mode diffuse_lambert;

#include "growth.gdshaderinc"

uniform sampler2D albedo_texture : hint_default_white, filter_linear_mipmap;
// How far the wind bends a point that is one unit up.
uniform float sway = 0.0;
// How much light comes through from behind, as in leaves.
uniform float translucency = 0.0;

varying float snow;

void vertex() {
	snow = INSTANCE_CUSTOM.w * smoothstep(0.0, 0.6, NORMAL.y) * 0.7;
	float phase = TIME * TAU / 4.0 + MODEL_MATRIX[0].x * 9.0;
	VERTEX.xz += vec2(sin(phase), cos(phase * 1.5)) * sway * VERTEX.y * VERTEX.y;
	VERTEX *= ecotone_growth(INSTANCE_CUSTOM, MODEL_MATRIX, MAIN_CAM_INV_VIEW_MATRIX);
}

void fragment() {
	ALBEDO = ecotone_output(mix(COLOR.rgb * texture(albedo_texture, UV).rgb, ECOTONE_SNOW, snow));
	BACKLIGHT = vec3(translucency);
	ROUGHNESS = 0.9;
	SPECULAR = 0.1;
}
