// To make your own, copy this file and include "res://addons/ecotone/terrain/shaders/ground.gdshaderinc".
shader_type spatial;
render_mode diffuse_lambert;

#include "ground.gdshaderinc"

void vertex() {
	ECOTONE_GROUND_VERTEX;
}

void fragment() {
	vec3 normal;
	EcotoneLook look = ecotone_ground(normal, TIME);
	ALBEDO = ecotone_albedo(look);
	EMISSION = ecotone_emission(look);
	ROUGHNESS = look.roughness;
	SPECULAR = look.specular;
	NORMAL = normalize(mat3(VIEW_MATRIX) * (mat3(MODEL_MATRIX) * normal));
}
