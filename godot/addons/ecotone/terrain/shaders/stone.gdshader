// For scattered rocks and peaks: vertex colours, with the grain of the cliffs' material.
shader_type spatial;
render_mode diffuse_lambert;

#include "growth.gdshaderinc"
#include "materials.gdshaderinc"

varying vec3 position;
varying vec3 normal;
varying float snow;
varying float height;

void vertex() {
	position = VERTEX * 0.4 + MODEL_MATRIX[0].xzx * 3.0;
	normal = NORMAL;
	height = VERTEX.y;
	snow = INSTANCE_CUSTOM.w;
	// These reach fragment() as the item's x and z in the space of the view.
	TANGENT = vec3(1.0, 0.0, 0.0);
	BINORMAL = vec3(0.0, 0.0, 1.0);
	VERTEX *= ecotone_growth(INSTANCE_CUSTOM, MODEL_MATRIX, MAIN_CAM_INV_VIEW_MATRIX);
}

void fragment() {
	vec3 bump;
	vec3 mean = textureLod(ecotone_albedos, vec3(0.5, 0.5, float(ecotone_cliff_layer)), 16.0).rgb;
	vec3 grain = ecotone_rock(position, dFdx(position), dFdy(position), normal, bump) / max(mean, 0.02);
	vec3 rough = ecotone_bumped(normalize(normal), bump * 0.8);
	// The more snow there is around, the further down it reaches.
	float drift = height - 0.8 + 0.9 * snow + 0.4 * (rough.y - 0.55) + 0.5 * (1.0 - grain.g);
	float cover = smoothstep(0.0, 0.08, drift) * step(0.01, snow);
	ALBEDO = ecotone_output(mix(COLOR.rgb * grain, ECOTONE_SNOW, cover) * ecotone_dimming);
	NORMAL = normalize(mat3(TANGENT, cross(BINORMAL, TANGENT), BINORMAL) * rough);
	ROUGHNESS = 0.9;
	SPECULAR = 0.1;
}
