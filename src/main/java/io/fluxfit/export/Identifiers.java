package io.fluxfit.export;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Makes distinct identifiers of users' names, the same for C, C++ and Python. They are in lower
 * case, since headers define macros such as {@code B0}, {@code PI} and {@code EOF}.
 */
final class Identifiers {
  /** With a number after it, names an intermediate value. */
  static final String PART = "part";

  private static final int LONGEST = 40;

  /** Keywords, macros in lower case, and what the written code uses. */
  private static final String RESERVED =
      """
      alignas alignof and and_eq as asm assert async auto await bitand bitor bool break case catch
      char char8_t char16_t char32_t class co_await co_return co_yield compl complex concept const
      const_cast consteval constexpr constinit continue decltype def default del delete do double
      dynamic_cast elif else enum except explicit export extern false finally float for friend from
      global goto if imaginary import in inline int is lambda long mutable namespace new noexcept
      nonlocal noreturn not not_eq nullptr operator or or_eq pass private protected public raise
      register reinterpret_cast requires restrict return short signed sizeof static static_assert
      static_cast struct switch template this thread_local throw true try typedef typeid typename
      typeof typeof_unqual union unsigned using virtual void volatile wchar_t while with xor xor_eq
      yield errno i386 linux main math_errhandling mips sparc stderr stdin stdout sun unix
      abs acos asin atan atan2 cos cosh erf exp fabs log log10 log2 math pow sin sinh sqrt tan tanh
      above at_least at_most below both compare_keys either equal find_fit first_time fit fits key
      larger predict sign smaller unequal when
      """;

  private final Set<String> taken = new HashSet<>(List.of(RESERVED.split("\\s+")));
  private final Map<String, Integer> suffixes = new HashMap<>();

  /** A new identifier near this name, or near {@code otherwise} if it has no Latin letter. */
  String of(String name, String otherwise) {
    String plain =
        Normalizer.normalize(name, Normalizer.Form.NFKD)
            .replaceAll("\\p{M}", "")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "_");
    plain = plain.substring(0, Math.min(plain.length(), LONGEST)).replaceAll("^_|_$", "");
    if (plain.isEmpty()) plain = otherwise;
    if (Character.isDigit(plain.charAt(0))) plain = otherwise + "_" + plain;
    String unique = plain;
    while (unique.matches(PART + "\\d+") || !taken.add(unique))
      unique = plain + "_" + (suffixes.merge(plain, 1, Integer::sum) + 1);
    return unique;
  }
}
