// A player's fog of war, for your own models and sprites. Set the material's `ecotone_fog` once, to
// get_fog_texture() of an EcotoneTerrain3D or an EcotoneFog2D. Positions are global.
#ifndef ECOTONE_FOG_INCLUDED
#define ECOTONE_FOG_INCLUDED

// As fog_texture.gd writes it. While it is unset, everything is visible.
uniform sampler2D ecotone_fog : hint_default_black, filter_nearest, repeat_disable;
// The brightness of what stands on explored land that is out of sight.
uniform float ecotone_explored_brightness : hint_range(0.0, 1.0) = 0.55;

const int ECOTONE_UNSEEN = 0;
const int ECOTONE_EXPLORED = 1;
const int ECOTONE_VISIBLE = 2;

// The flags in the texture's first byte.
const int ECOTONE_FOG_ON = 1;
const int ECOTONE_FOG_HEX = 2;
const int ECOTONE_FOG_SWAPPED = 4;
const int ECOTONE_FOG_HALF_OFFSET = 8;
const int ECOTONE_FOG_HEADER_TEXELS = 13;
const int ECOTONE_FOG_TEXTURE_WIDTH = 2048;

// The cells that the texture holds. They count from one with even coordinates.
struct EcotoneFogMap {
	int flags;
	vec2 size;
	// The size of the map along an axis that wraps; else 0.
	vec2 period;
};

float ecotone_fog_number(int texel) {
	uvec4 bytes = uvec4(round(texelFetch(ecotone_fog, ivec2(texel, 0), 0) * 255.0));
	return uintBitsToFloat(bytes.r | (bytes.g << 8u) | (bytes.b << 16u) | (bytes.a << 24u));
}

vec2 ecotone_fog_pair(int texel) {
	return vec2(ecotone_fog_number(texel), ecotone_fog_number(texel + 1));
}

EcotoneFogMap ecotone_fog_map() {
	int flags = int(round(texelFetch(ecotone_fog, ivec2(0), 0).r * 255.0));
	if (flags == 0) {
		return EcotoneFogMap(0, vec2(0.0), vec2(0.0));
	}
	return EcotoneFogMap(flags, ecotone_fog_pair(1), ecotone_fog_pair(3));
}

vec2 ecotone_fog_axial(vec3 at) {
	return ecotone_fog_pair(5) * at.x + ecotone_fog_pair(7) * at.y + ecotone_fog_pair(9) * at.z + ecotone_fog_pair(11);
}

// Flat hexes are pointy ones with x and y swapped.
vec2 ecotone_fog_swap(EcotoneFogMap map, vec2 value) {
	return (map.flags & ECOTONE_FOG_SWAPPED) != 0 ? value.yx : value;
}

// The axial coordinates of the cell under a point.
vec2 ecotone_fog_nearest(EcotoneFogMap map, vec2 axial) {
	if ((map.flags & ECOTONE_FOG_HEX) == 0) {
		return round(axial);
	}
	if ((map.flags & ECOTONE_FOG_HALF_OFFSET) != 0) {
		vec2 at = ecotone_fog_swap(map, axial);
		float row = round(at.y);
		return ecotone_fog_swap(map, vec2(round(at.x + (at.y - row) / 2.0), row));
	}
	vec3 cube = vec3(axial, -axial.x - axial.y);
	vec3 nearest = round(cube);
	vec3 error = abs(nearest - cube);
	if (error.x > error.y && error.x > error.z) {
		nearest.x = -nearest.y - nearest.z;
	} else if (error.y > error.z) {
		nearest.y = -nearest.x - nearest.z;
	}
	return nearest.xy;
}

// From whole axial coordinates to a column and a row.
vec2 ecotone_fog_cell(EcotoneFogMap map, vec2 axial) {
	vec2 cell = ecotone_fog_swap(map, axial);
	cell.x += (map.flags & ECOTONE_FOG_HEX) != 0 ? floor(cell.y / 2.0) : 0.0;
	return ecotone_fog_swap(map, cell);
}

int ecotone_fog_read(EcotoneFogMap map, vec2 cell, int if_outside) {
	// The half keeps rounding from taking a whole lap too few.
	vec2 at = cell - map.period * floor((cell + 0.5) / max(map.period, 1.0));
	if (min(at.x, at.y) < 0.0 || at.x >= map.size.x || at.y >= map.size.y) {
		return if_outside;
	}
	int index = int(at.y) * int(map.size.x) + int(at.x);
	int texel = ECOTONE_FOG_HEADER_TEXELS + index / 4;
	vec4 four = texelFetch(ecotone_fog, ivec2(texel % ECOTONE_FOG_TEXTURE_WIDTH, texel / ECOTONE_FOG_TEXTURE_WIDTH), 0);
	return int(round(four[index % 4] * 255.0));
}

// ECOTONE_UNSEEN, ECOTONE_EXPLORED or ECOTONE_VISIBLE, for the cell under a position.
int ecotone_visibility_3d(vec3 at) {
	EcotoneFogMap map = ecotone_fog_map();
	if (map.flags == 0) {
		return ECOTONE_VISIBLE;
	}
	vec2 cell = ecotone_fog_cell(map, ecotone_fog_nearest(map, ecotone_fog_axial(at)));
	return ecotone_fog_read(map, cell, ECOTONE_UNSEEN);
}

int ecotone_visibility_2d(vec2 at) {
	return ecotone_visibility_3d(vec3(at, 0.0));
}

// How much the cells around a point are unseen, explored and visible.
vec3 ecotone_fog_shares(EcotoneFogMap map, vec2 axial, int if_outside) {
	vec2 part = fract(axial);
	// The share of the last of the four cells. Between hexes, only three have one.
	float last = (map.flags & ECOTONE_FOG_HEX) != 0 ? max(part.x + part.y - 1.0, 0.0) : part.x * part.y;
	vec4 shares = vec4(1.0 - part.x - part.y + last, part.x - last, part.y - last, last);
	vec3 sums = vec3(0.0);
	for (int corner = 0; corner < 4; corner++) {
		vec2 cell = ecotone_fog_cell(map, floor(axial) + vec2(ivec2(corner % 2, corner / 2)));
		sums += shares[corner] * vec3(equal(ivec3(ecotone_fog_read(map, cell, if_outside)), ivec3(0, 1, 2)));
	}
	return sums;
}

// From 0 for unseen to 1 for visible, in sRGB, blended between the centres of the cells.
float ecotone_fog_blend(vec3 at) {
	EcotoneFogMap map = ecotone_fog_map();
	if (map.flags == 0) {
		return 1.0;
	}
	vec2 axial = ecotone_fog_axial(at);
	// Stands in for cells off the map, so that its rim is no darker than the rest.
	int own = ecotone_fog_read(map, ecotone_fog_cell(map, ecotone_fog_nearest(map, axial)), ECOTONE_UNSEEN);
	return dot(ecotone_fog_shares(map, axial, own), vec3(0.0, ecotone_explored_brightness, 1.0));
}

// Multiply ALBEDO and EMISSION by this: 1 in sight, less on explored land, and 0 where unseen.
float ecotone_brightness_3d(vec3 at) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return ecotone_fog_blend(at);
#else
	return pow(max(ecotone_fog_blend(at), 0.0), 2.2);
#endif
}

// The same for COLOR.rgb.
float ecotone_brightness_2d(vec2 at) {
	return ecotone_fog_blend(vec3(at, 0.0));
}

#endif
