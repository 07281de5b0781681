package example;

import io.fluxfit.fit.Calibration;
import org.springframework.web.bind.annotation.*;

/** Reads a saved result or calibration with the application's own Jackson. */
@RestController
class ReadBack {
  @PostMapping("/calibration")
  Calibration calibration(@RequestBody Calibration saved) {
    return saved;
  }

  @PostMapping("/predict/{raw}")
  Calibration.Estimate predict(@PathVariable double raw, @RequestBody Calibration saved) {
    return saved.predict(raw);
  }
}
