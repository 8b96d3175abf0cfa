shader_type spatial;
render_mode diffuse_lambert, depth_draw_always;

#include "overlays.gdshaderinc"
#include "ripples.gdshaderinc"
#include "water_level.gdshaderinc"

uniform sampler2D scene_depth : hint_depth_texture, filter_nearest, repeat_disable;
// The depth, in cells, over which the colour goes from shallow to deep.
uniform float color_depth = 0.55;
// The depth up to which there is surf.
uniform float foam_depth = 0.1;

varying vec3 position;

// The ground behind this pixel, in the space of the view.
vec3 behind(vec2 screen_uv, mat4 inverse_projection) {
	float depth = textureLod(scene_depth, screen_uv, 0.0).r;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	depth = depth * 2.0 - 1.0;
#endif
	vec4 point = inverse_projection * vec4(screen_uv * 2.0 - 1.0, depth, 1.0);
	return point.xyz / point.w;
}

// Lines of surf that roll in, and a rim along the shore.
float foam(vec2 uv, float depth, float time) {
	float lace = texture(ecotone_noise, uv + time * vec2(0.01, -0.005)).a;
	float stagger = texture(ecotone_noise, uv / 8.0).b;
	float out_to_sea = depth / max(foam_depth, 1e-4);
	float swell = sin(out_to_sea * 7.0 + time * wave_speed * TAU / 5.0 + stagger * 14.0);
	float surf = smoothstep(0.85, 1.3, swell * 0.55 + lace) * (1.0 - smoothstep(0.4, 1.5, out_to_sea));
	float rim = 1.0 - smoothstep(0.05, 0.3, out_to_sea + (1.0 - lace - stagger) * 0.7);
	return max(surf * 0.6, rim * 0.7) * step(1e-4, foam_depth);
}

void vertex() {
	float to_come = ecotone_rise_to_come(CUSTOM0.xyz, CUSTOM1.xyz);
	VERTEX.y -= to_come;
	UV.x -= to_come;
	position = VERTEX;
}

void fragment() {
	mat3 to_view = mat3(VIEW_MATRIX) * mat3(MODEL_MATRIX);
	vec3 up = to_view[1];
	vec3 through = VERTEX - behind(SCREEN_UV, INV_PROJECTION_MATRIX);
	float depth = abs(dot(through, up)) / dot(up, up);
	// Past the rim of the map there is no ground behind.
	depth = depth > UV.x + 4.0 ? max(UV.x, 0.1) : depth;

	vec2 uv = ecotone_uv(position.xz);
	vec2 dx = dFdx(position.xz) / texture_cells;
	vec2 dy = dFdy(position.xz) / texture_cells;
	vec2 waves = ecotone_waves(uv, dx, dy, TIME);
	float currents = texture(ecotone_noise, uv / 32.0).a - 0.5;

	// The water laps unevenly, and leaves the ground wet behind it.
	float lapping = texture(ecotone_noise, uv * 0.25).b + 0.08 * sin(TIME * wave_speed * TAU / 5.0 + currents * 40.0);
	float wet = smoothstep(0.0, 0.012, depth);
	depth = max(depth - 0.045 * smoothstep(0.25, 0.8, lapping), 0.0);

	float shore = depth < 0.3 ? ecotone_open_shore(position.xz) : 1.0;

	vec3 color = mix(ecotone_deep_color, ecotone_shallow_color, exp(-depth / max(color_depth, 1e-4)));
	color *= 1.0 + 0.12 * currents + 0.5 * waves.y;
	EcotoneLook look = EcotoneLook(color, 0.0, 1.0 - 0.55 * exp(-depth * 9.0), 0.22, 0.3);
	ecotone_paint(look, vec3(0.95, 0.98, 1.0), foam(uv, depth, TIME) * shore, 0.0);
	float covered = smoothstep(0.0, 0.008, depth);
	look.albedo = mix(vec3(0.36, 0.3, 0.2), look.albedo, covered);
	// The mesh's edge hangs above a river's bed. UV.x, the depth at the vertices, fades it out first.
	float over_river = smoothstep(0.0, 0.05, min(depth, UV.x));
	look.alpha = mix(0.3 * shore, look.alpha, covered) * wet * mix(over_river, 1.0, shore);
	// The side of the sea, at the rim of the map, is not level.
	float level = step(1e-7, abs(dx.x * dy.y - dx.y * dy.x) / max(length(dx) * length(dy), 1e-12) - 1e-3);
	ecotone_overlay(look, position.xz, max(length(dx), length(dy)) * texture_cells, level);

	ALBEDO = ecotone_albedo(look);
	EMISSION = ecotone_emission(look);
	ALPHA = look.alpha;
	ROUGHNESS = look.roughness;
	SPECULAR = look.specular;
	NORMAL = normalize(to_view * vec3(waves.x, 1.0, waves.y));
}
