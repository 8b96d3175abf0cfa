// A soldier is drawn only while the player can see its cell.
shader_type spatial;
#include "res://addons/ecotone/fog/fog.gdshaderinc"
#include "res://addons/ecotone/terrain/shaders/common.gdshaderinc"

void vertex() {
	VERTEX *= float(ecotone_visibility_3d(MODEL_MATRIX[3].xyz) == ECOTONE_VISIBLE);
}

void fragment() {
	ALBEDO = ecotone_output(COLOR.rgb);
	SPECULAR = 0.1;
}
