// Lets water rise and fall. Its mesh lies at the level where it will come to rest. In vertex():
//     VERTEX.y -= ecotone_rise_to_come(CUSTOM0.xyz, CUSTOM1.xyz);
#ifndef ECOTONE_WATER_LEVEL_INCLUDED
#define ECOTONE_WATER_LEVEL_INCLUDED

#include "common.gdshaderinc"

// A mesh at rest has no custom arrays.
uniform bool ecotone_water_moves;

// A move is a rise, the time at which it starts, and its length in seconds.
float ecotone_rest_of(vec3 move, float clock) {
	float age = clock - move.y;
	age -= ECOTONE_CLOCK_PERIOD * round(age / ECOTONE_CLOCK_PERIOD);
	return move.x * (1.0 - clamp(age / max(move.z, 1e-6), 0.0, 1.0));
}

float ecotone_rise_to_come(vec3 first_move, vec3 second_move) {
	if (!ecotone_water_moves) {
		return 0.0;
	}
	float clock = ecotone_look_up(ECOTONE_CLOCK_ROW, 0).b;
	return ecotone_rest_of(first_move, clock) + ecotone_rest_of(second_move, clock);
}

#endif
