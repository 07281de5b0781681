package io.fluxfit.time;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** The abbreviations that stand for an offset from UTC. */
public final class ZoneNames {
  /** Each is used in several parts of the world. */
  private static final Set<String> AMBIGUOUS =
      Set.of("CST", "CDT", "IST", "BST", "AST", "ADT", "GST", "SST", "AMT", "ECT");

  private static final String OFFSETS =
      "WET=+00 WEST=+01 CET=+01 CEST=+02 MEZ=+01 MESZ=+02 EET=+02 EEST=+03 MSK=+03 WAT=+01 CAT=+02"
          + " SAST=+02 EAT=+03 PKT=+05 WIB=+07 ICT=+07 HKT=+08 SGT=+08 PHT=+08 AWST=+08 JST=+09"
          + " KST=+09 ACST=+09:30 ACDT=+10:30 AEST=+10 AEDT=+11 NZST=+12 NZDT=+13 HST=-10 AKST=-09"
          + " AKDT=-08 PST=-08 PDT=-07 MST=-07 MDT=-06 EST=-05 EDT=-04 NST=-03:30 NDT=-02:30"
          + " BRT=-03 ART=-03";

  private final Map<String, Integer> seconds = new HashMap<>();

  /** The names that {@code zone} has for its own offsets come first. */
  public ZoneNames(ZoneId zone) {
    for (String entry : OFFSETS.split(" ", -1)) {
      String[] parts = entry.split("=", -1);
      seconds.put(parts[0], ZoneOffset.of(parts[1]).getTotalSeconds());
    }
    if (zone instanceof ZoneOffset) return;
    TimeZone own = TimeZone.getTimeZone(zone);
    int summer = own.getRawOffset() + own.getDSTSavings();
    if (own.useDaylightTime())
      seconds.put(own.getDisplayName(true, TimeZone.SHORT, Locale.US), summer / 1000);
    seconds.put(own.getDisplayName(false, TimeZone.SHORT, Locale.US), own.getRawOffset() / 1000);
  }

  /** The offset in seconds, or null if the name does not tell. */
  public @Nullable Integer offset(String name) {
    return seconds.get(name);
  }

  public static boolean isAmbiguous(String name) {
    return AMBIGUOUS.contains(name);
  }
}
