// Dims a model by the fog of war, whatever its own materials. Use it as the `material_overlay` of a
// MeshInstance3D, and set `ecotone_fog` to the terrain's get_fog_texture().
shader_type spatial;
render_mode blend_mul, unshaded, fog_disabled, depth_draw_never;

#include "fog.gdshaderinc"

void fragment() {
	ALBEDO = vec3(ecotone_brightness_3d((INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz));
}
