//go:build aws

package functions_test

import (
	"fmt"
	"net/http"
	"strings"

	"petlore/shared/app/apptest"
	"petlore/shared/llm/llmtest"
)

// sayAndDo is the step of TestProduct in which the record is kept by talking. Each message
// tells of an extra dose, which would show if it were logged twice.
func (o *owner) sayAndDo() {
	defer o.model.Script(script)
	medicine := o.do("POST /pets/PET/memories", `{"slot":"medication","value":{"name":"加巴喷丁","dose":"50mg","asNeeded":true}}`)
	for i, route := range []string{"askVet", "askTrainer/stream", "askVet/stream"} {
		nickname, readerIsDown := fmt.Sprint("圆圆", i), i == 2
		message := nickname + "吃得少，多给了一次止痛药"
		readings := apptest.Readings{message: {
			{"do": "mark", "target": "{id:加巴喷丁}", "extra": true, "note": message},
			{"do": "checkin", "appetite": []string{"low", "normal"}[i%2]},
			{"do": "nickname", "name": nickname},
		}}
		o.model.Script(func(r llmtest.Request) llmtest.Response {
			if r.JSON && readerIsDown {
				return llmtest.Response{Status: http.StatusUnauthorized}
			}
			return readings.Answer(r)
		})
		ask := func(want ...string) {
			o.do("POST /functions/"+route, fmt.Sprintf(`{"message":%q,"requestId":%q}`, message, nickname), want...)
		}
		if readerIsDown {
			ask(`"status":"waiting"`)
			o.model.Script(readings.Answer)
			o.ran("extractMemory")
		}
		for range 2 {
			ask(`"kind":"mark","status":"done"`, `"kind":"checkin","status":"done"`, `"kind":"nickname","status":"done"`)
		}
		o.model.Script(script)
		o.later()
		if doses := o.try("GET /pets/PET/doses", "").Body; strings.Count(doses, message) != 1 {
			o.t.Errorf("%s: want one dose with its note in %s", route, doses)
		}
	}
	o.do("POST /pets/PET/medicines/"+medicine.ID+"/doses?confirm=true", `{"note":"又给了一次"}`, `"status":"done"`)
	o.do("DELETE /pets/PET/memories/"+medicine.ID+"?confirm=true", "")
}
