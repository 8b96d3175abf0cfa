// Lets scattered items grow in, shrink away, and fade out with distance. In vertex():
//     VERTEX *= ecotone_growth(INSTANCE_CUSTOM, MODEL_MATRIX, MAIN_CAM_INV_VIEW_MATRIX);
#ifndef ECOTONE_GROWTH_INCLUDED
#define ECOTONE_GROWTH_INCLUDED

#include "common.gdshaderinc"

// INSTANCE_CUSTOM.w says how much of the ground around an item is under snow.
const vec3 ECOTONE_SNOW = vec3(0.9, 0.93, 0.96);

// In metres; 0 for no limit.
uniform float ecotone_scatter_distance;

float ecotone_growth(vec4 custom, mat4 model, mat4 camera) {
	float progress = ecotone_fade(custom.x * 16.0 + custom.y);
	float size = custom.z > 0.5 ? progress : (custom.z < -0.5 ? 1.0 - progress : 1.0);
	if (ecotone_scatter_distance > 0.0) {
		float away = distance(model[3].xyz, camera[3].xyz) / ecotone_scatter_distance;
		size *= clamp((1.0 - away) * 5.0, 0.0, 1.0);
	}
	return smoothstep(0.0, 1.0, size);
}

#endif
