// For scattered rocks and peaks: vertex colours, with the grain of the cliffs' material.
shader_type spatial;
render_mode diffuse_lambert;

#include "growth.gdshaderinc"
#include "materials.gdshaderinc"

varying vec3 position;
varying vec3 normal;
varying float snow;
varying float summit;

void vertex() {
	position = VERTEX * 0.4 + MODEL_MATRIX[0].xzx * 3.0;
	normal = NORMAL;
	summit = VERTEX.y * 0.9;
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
	float cover = smoothstep(0.0, 0.12, mix(normalize(normal).y, rough.y, 0.3) - 1.05 + snow * (0.8 + summit)) * step(0.01, snow);
	ALBEDO = ecotone_output(mix(COLOR.rgb * grain, ECOTONE_SNOW, cover) * ecotone_dimming);
	NORMAL = normalize(mat3(TANGENT, cross(BINORMAL, TANGENT), BINORMAL) * rough);
	ROUGHNESS = 0.9;
	SPECULAR = 0.1;
}
