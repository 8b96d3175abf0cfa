// For scattered items: vertex colours times a texture, with growth, wind and snow.
shader_type spatial;
render_mode diffuse_lambert;

#include "growth.gdshaderinc"

uniform sampler2D albedo_texture : hint_default_white, filter_linear_mipmap;
// How far the wind bends a point that is one unit up.
uniform float sway = 0.0;
// Dapples the surface, and lets a little light through, as leaves do.
uniform float leafiness = 0.0;

varying vec3 position;
varying vec3 normal;
varying float snow;

void vertex() {
	float phase = TIME * TAU / 4.0 + MODEL_MATRIX[0].x * 9.0;
	position = VERTEX * 1.2 + MODEL_MATRIX[0].xzx;
	normal = NORMAL;
	snow = INSTANCE_CUSTOM.w;
	VERTEX.xz += vec2(sin(phase), cos(phase * 1.5)) * sway * VERTEX.y * VERTEX.y;
	VERTEX *= ecotone_growth(INSTANCE_CUSTOM, MODEL_MATRIX, MAIN_CAM_INV_VIEW_MATRIX);
}

void fragment() {
	vec3 facing = abs(normal);
	vec4 side = mix(texture(ecotone_noise, position.xy), texture(ecotone_noise, position.zy), step(facing.z, facing.x));
	vec4 leaves = (mix(side, texture(ecotone_noise, position.xz), step(0.65, facing.y)) - 0.5) * leafiness;
	vec3 color = COLOR.rgb * texture(albedo_texture, UV).rgb * (1.0 + 0.7 * leaves.b);
	// Snow lies on all that faces up, and frost dulls the leaves below it.
	color = mix(color, vec3(0.36, 0.42, 0.42), 0.5 * snow * leafiness);
	float cover = smoothstep(0.24, 0.42, snow * (normal.y + leaves.a));
	ALBEDO = ecotone_output(mix(color, ECOTONE_SNOW, cover) * ecotone_dimming);
	NORMAL = normalize(NORMAL + vec3(leaves.rg * 1.6, 0.0));
	BACKLIGHT = vec3(0.06 * leafiness);
	ROUGHNESS = 0.9;
	SPECULAR = 0.1;
}
