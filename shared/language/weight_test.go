package language

import "testing"

func TestAWeightIsSaidAsItWasEntered(t *testing.T) {
	for _, tt := range []struct {
		value        float64
		unit, zh, en string
	}{
		{8.6, "斤", "8.6斤", "8.6 jin"},
		{9.5, "pounds", "9.5磅", "9.5 lb"},
		{4.325, "公斤", "4.325公斤", "4.325 kg"},
		{35, "g", "35克", "35 g"},
	} {
		kg, _ := Kg(tt.value, tt.unit)
		unit, ok := WeightUnitOf(tt.unit)
		if zh, en := unit.Say(kg, Chinese), unit.Say(kg, English); !ok || zh != tt.zh || en != tt.en {
			t.Errorf("%g %s is %q and %q", tt.value, tt.unit, zh, en)
		}
	}
	if got := WeightUnit("").Say(4.3, Chinese); got != "4.3公斤" {
		t.Errorf("with no unit chosen: %q", got)
	}
}
