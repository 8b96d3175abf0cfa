// Draws roads and lines from each cell's edges, so they are crisp at any distance.
#ifndef ECOTONE_ROADS_INCLUDED
#define ECOTONE_ROADS_INCLUDED

#include "overlays.gdshaderinc"

uniform bool ecotone_has_edges;

// From a cell's centre to a neighbour's.
vec2 ecotone_way(int direction) {
	float angle = TAU * (ecotone_grid == 2 ? float(direction) / 8.0 : (float(direction) + 0.5 * float(ecotone_grid)) / 6.0);
	vec2 way = vec2(cos(angle), sin(angle));
	return ecotone_grid == 2 ? round(way) : way;
}

float ecotone_to_segment(vec2 point, vec2 from, vec2 to) {
	vec2 way = to - from;
	return length(point - from - way * clamp(dot(point - from, way) / dot(way, way), 0.0, 1.0));
}

// The distance to the middle of a cell's links, from a point that is `offset` from its centre. Two
// links make one curve, and more meet in a junction.
float ecotone_to_links(vec2 offset, int links) {
	float nearest = 9.0;
	vec4 ends = vec4(0.0);
	int count = 0;
	for (int direction = 0; direction < 8; direction++) {
		if ((links >> direction & 1) == 1) {
			ends = vec4(ecotone_way(direction) * 0.5, ends.xy);
			nearest = min(nearest, ecotone_to_segment(offset, vec2(0.0), ends.xy));
			count++;
		}
	}
	if (count != 2) {
		return nearest;
	}
	nearest = 9.0;
	vec2 from = ends.xy;
	for (int part = 1; part <= 6; part++) {
		float t = float(part) / 6.0;
		vec2 to = ends.xy * (1.0 - t) * (1.0 - t) + ends.zw * t * t;
		nearest = min(nearest, ecotone_to_segment(offset, from, to));
		from = to;
	}
	return nearest;
}

// To the sides that have a border, and to the diagonal links that cut a square's corners.
vec2 ecotone_to_sides(vec2 offset, int sides) {
	vec2 nearest = vec2(9.0);
	bool squares = ecotone_grid == 2;
	for (int side = 0; side < 8; side++) {
		if ((sides >> side & 1) == 0) {
			continue;
		}
		if (squares && side >= 4) {
			nearest.y = min(nearest.y, (1.0 - dot(offset, ecotone_way(2 * side - 7))) * 0.7071);
		} else {
			vec2 way = ecotone_way(squares ? 2 * side : side);
			vec2 across = vec2(-way.y, way.x) * (squares ? 0.5 : 0.28868);
			nearest.x = min(nearest.x, ecotone_to_segment(offset, way * 0.5 - across, way * 0.5 + across));
		}
	}
	return nearest;
}

// `grain` is fine noise around 0. Over `water` a road is a deck.
void ecotone_strip(inout EcotoneLook look, inout vec3 normal, vec3 plain_normal, int kind, float away, float grain, float water, float frozen, float pixel) {
	// The colour, and the width.
	vec4 style = ecotone_look_up(ECOTONE_EDGE_ROW, kind);
	float half_width = max(style.a * 0.5, pixel * 0.6);
	vec3 color = style.rgb;
	if (style.a > 0.1) {
		float across = away / half_width;
		float close_up = 1.0 - smoothstep(0.012, 0.035, pixel);
		float rut = 1.0 - smoothstep(0.08, 0.24, abs(across - 0.42));
		color *= 1.0 + 0.3 * grain - 0.13 * rut * close_up;
		color = mix(color, vec3(0.8, 0.8, 0.82), 0.45 * frozen * (1.0 - rut));
		away += grain * 0.03 * (1.0 - water);
		// A dark verge sets it off from ground of any colour.
		ecotone_paint(look, color * 0.42, 0.7 * ecotone_line(away, half_width + 0.016, max(pixel, 0.016)), 0.0);
	}
	float cover = ecotone_line(away, half_width, pixel);
	look.albedo = mix(look.albedo, color, cover);
	look.roughness = mix(look.roughness, 0.95, cover);
	normal = normalize(mix(normal, plain_normal, 0.8 * cover));
}

void ecotone_roads(inout EcotoneLook look, inout vec3 normal, vec3 plain_normal, vec2 point, float grain, float water, float frozen, float pixel) {
	vec4 cell = ecotone_cell(point);
	// Links, borders, and the kind of each.
	ivec4 edges = ecotone_cell_bytes(ECOTONE_EDGES, cell.xy);
	if (edges.x + edges.y == 0) {
		return;
	}
	vec2 away = ecotone_to_sides(cell.zw, edges.y);
	away.y = min(away.y, ecotone_to_links(cell.zw, edges.x));
	for (int shape = 0; shape < 2; shape++) {
		if (away[shape] < 0.15 + 2.0 * pixel) {
			ecotone_strip(look, normal, plain_normal, edges[3 - shape], away[shape], grain, water, frozen, pixel);
		}
	}
}

#endif
