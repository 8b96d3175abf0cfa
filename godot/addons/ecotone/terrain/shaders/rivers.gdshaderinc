// Draws the water in the river beds of the ground's mesh.
#ifndef ECOTONE_RIVERS_INCLUDED
#define ECOTONE_RIVERS_INCLUDED

#include "overlays.gdshaderinc"
#include "ripples.gdshaderinc"

uniform bool ecotone_has_rivers;
uniform bool ecotone_has_old_rivers;

// What a river needs to know of the ground under it.
struct EcotoneBed {
	vec2 point;
	vec2 dx;
	vec2 dy;
	// Without bumps.
	vec3 normal;
	// Fine noise around 0.
	float grain;
	// The share of snow and ice around.
	float frozen;
};

// The bank of a river that has lost a share of its width, except where the other one covers it.
float ecotone_narrowed(vec4 texel, vec4 other, float share) {
	float bank = ecotone_to_bank(texel);
	return min(bank + share * texel.a * 0.5, max(bank, ecotone_to_bank(other)));
}

// Noise that drifts downstream: two copies, each of which starts again while the other shows.
vec4 ecotone_current(vec2 uv, vec2 dx, vec2 dy, vec2 flow, float time) {
	vec2 phases = fract(time * wave_speed / 1.5 + vec2(0.0, 0.5));
	vec4 first = textureGrad(ecotone_noise, uv - flow * (phases.x - 0.5), dx, dy);
	vec4 second = textureGrad(ecotone_noise, uv + 0.37 - flow * (phases.y - 0.5), dx, dy);
	return mix(first, second, abs(2.0 * phases.x - 1.0)) - 0.5;
}

// Returns how much of the pixel is water.
float ecotone_river(inout EcotoneLook look, inout vec3 normal, vec4 texel, float bank, int age, EcotoneBed bed, float time) {
	float pixel = max(length(bed.dx), length(bed.dy)) * texture_cells;
	if (bank > 0.22 + pixel) {
		return 0.0;
	}
	vec3 flow = ecotone_read_square(ivec2(ECOTONE_FLOW_SIDE * age, ECOTONE_WINDOW), ECOTONE_FLOW_SIDE, (bed.point + 2.0) * 2.0).rgb;
	float ford = flow.b;
	vec2 way = (flow.rg - 0.502) / max(length(flow.rg - 0.502), 0.05);
	// Water falls down a cliff that lies across its way, and leaves one beside it dry.
	float fall = dot(bed.normal.xz, way);
	float sideways = abs(dot(bed.normal.xz, vec2(-way.y, way.x)));
	float reached = 1.0 - smoothstep(0.75, 0.9, sideways) * (1.0 - smoothstep(0.3, 0.5, abs(fall)));

	bank += bed.grain * min(texel.a * 0.1, 0.05);
	float water = smoothstep(0.0, 1.0, (0.006 + pixel * 0.7 - bank) / (0.012 + pixel)) * reached;
	float ice = smoothstep(0.55, 0.65, bed.frozen + 0.1 * bed.grain + 0.5 * bank - 0.5 * smoothstep(0.4, 0.7, fall));
	float bare = reached * (1.0 - 0.75 * ice);
	vec3 gravel = vec3(0.66, 0.6, 0.47) * (1.0 + 0.9 * bed.grain);
	look.albedo *= mix(vec3(1.0), vec3(0.8, 0.88, 0.76), bare * (1.0 - smoothstep(0.04, 0.22, bank)));
	look.albedo = mix(look.albedo, gravel * mix(0.72, 1.0, smoothstep(0.0, 0.025, bank)), 0.75 * bare * (1.0 - smoothstep(0.02, 0.06, bank / (1.0 + 1.3 * ford))));
	if (water <= 0.0) {
		return 0.0;
	}

	float rapids = smoothstep(0.35, 0.75, fall);
	vec2 drift = way * (0.5 + rapids) * (1.0 - ice) * 3.0 / texture_cells;
	vec4 current = ecotone_current(ecotone_uv(bed.point) * 3.0, bed.dx * 3.0, bed.dy * 3.0, drift, time);
	float depth = smoothstep(0.0, 1.0, (pixel * 0.6 - bank) / (0.05 + 0.3 * texel.a)) * (1.0 - 0.72 * ford);
	vec3 color = mix(ecotone_shallow_color, ecotone_deep_color, 0.05 + 0.33 * depth + 0.25 * current.b);
	// The bed shows through shallow water, and a ford's stones stand out of it.
	color = mix(color, gravel * mix(vec3(1.0), ecotone_shallow_color, 0.4), 0.6 * exp2(-4.0 * depth));
	float stones = ford * smoothstep(0.07, 0.1, bed.grain);
	float foam = rapids * 0.6 + ford * 0.28 + 0.2 * (1.0 - depth);
	color = mix(color, vec3(0.92, 0.96, 0.98), 0.85 * smoothstep(0.22, 0.8, foam + current.a * (0.6 + foam)));
	color = mix(color, gravel * 0.8, stones);
	color = mix(color, vec3(0.72, 0.84, 0.92) * (1.0 + 0.3 * bed.grain), ice);
	look.albedo = mix(look.albedo, color, water);
	look.roughness = mix(look.roughness, 0.25 + 0.6 * stones, water);
	look.specular = mix(look.specular, 0.35, water);
	vec2 ripples = current.rg * wave_strength * 2.0 * (1.0 - ice) + way * fall;
	normal = normalize(mix(normal, vec3(ripples.x, 1.0, ripples.y), water));
	return water;
}

// As `progress` goes from 0 to 1, the old course narrows and fades while the new one widens.
float ecotone_rivers(inout EcotoneLook look, inout vec3 normal, EcotoneBed bed, float time, float progress) {
	vec4 texel = ecotone_river_field(bed.point, 0);
	float bank = ecotone_to_bank(texel);
	bool fading = ecotone_has_old_rivers && progress < 1.0;
	EcotoneLook old_look = look;
	vec3 old_normal = normal;
	if (fading) {
		vec4 old = ecotone_river_field(bed.point, 1);
		ecotone_river(old_look, old_normal, old, ecotone_narrowed(old, texel, progress * progress), 1, bed, time);
		bank = ecotone_narrowed(texel, old, (1.0 - progress) * (1.0 - progress));
	}
	float water = ecotone_river(look, normal, texel, bank, 0, bed, time);
	if (fading) {
		look.albedo = mix(old_look.albedo, look.albedo, progress);
		look.roughness = mix(old_look.roughness, look.roughness, progress);
		look.specular = mix(old_look.specular, look.specular, progress);
		normal = normalize(mix(old_normal, normal, progress));
	}
	return water;
}

#endif
