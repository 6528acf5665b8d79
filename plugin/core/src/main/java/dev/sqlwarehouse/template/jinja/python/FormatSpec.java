package dev.sqlwarehouse.template.jinja.python;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Implements Python's format specification, as in {@code >10,.2f}. */
final class FormatSpec {
    private static final Pattern SPEC = Pattern.compile(
            "(?s)(?:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\\d{1,9})?([,_])?(?:\\.(\\d{1,3}))?([bdeEfFgGosxX%])?");

    private FormatSpec() {}

    static String format(Py value, String spec) {
        if (spec.isEmpty()) {
            return value.str();
        }
        if (value instanceof PyObject && value.attribute("strftime").isPresent()) {
            return value.dot("strftime").call(Args.of(Py.of(spec))).str();
        }
        Matcher parts = SPEC.matcher(spec);
        if (!parts.matches()) {
            throw Py.error("'" + spec + "' is not a format");
        }
        String type = requireNonNullElse(parts.group(9), "");
        int precision = Integer.parseInt(requireNonNullElse(parts.group(8), "-1"));
        boolean numeric = value instanceof PyNumber || !type.matches("s?");
        String body;
        if (numeric) {
            body = number(PyNumber.from(value), type, precision, parts.group(4) != null);
            body = parts.group(7) == null ? body : grouped(body, parts.group(7));
            body = body.startsWith("-")
                    ? body
                    : requireNonNullElse(parts.group(3), "-").replace("-", "") + body;
        } else {
            body = precision < 0
                    ? value.str()
                    : Operators.slice(Py.of(value.str()), Py.none(), Py.of(precision), Py.none())
                            .str();
        }
        boolean zeros = parts.group(5) != null;
        return pad(
                body,
                requireNonNullElse(parts.group(1), zeros ? "0" : " "),
                requireNonNullElse(parts.group(2), !numeric ? "<" : zeros ? "=" : ">")
                        .charAt(0),
                Integer.parseInt(requireNonNullElse(parts.group(6), "0")));
    }

    static String pad(String text, String fill, char align, int width) {
        int spare = Sizes.ofText((long) width - text.codePointCount(0, text.length()));
        int sign = align == '=' && text.matches("(?s)[-+ ].*") ? 1 : 0;
        int before = align == '<' ? 0 : align == '^' ? spare / 2 : spare;
        return text.substring(0, sign) + fill.repeat(before) + text.substring(sign) + fill.repeat(spare - before);
    }

    private static String grouped(String number, String mark) {
        return Pattern.compile("\\d+")
                .matcher(number)
                .replaceFirst(first -> first.group().replaceAll("\\B(?=(\\d{3})+$)", mark));
    }

    private static String number(PyNumber number, String type, int precision, boolean prefixed) {
        if (!number.isFinite() || (type.isEmpty() && precision < 0)) {
            return PyNumber.of(number.value()).str();
        }
        BigDecimal size = number.exact().abs();
        int places = precision < 0 ? 6 : precision;
        String digits = switch (type) {
            case "d", "b", "o", "x", "X" -> {
                if (!number.isWhole()) {
                    throw number.misuse("formatted as '" + type + "'");
                }
                yield (prefixed && !type.equals("d") ? "0" + type : "")
                        + size.toBigInteger()
                                .toString(type.equals("d") ? 10 : type.equals("b") ? 2 : type.equals("o") ? 8 : 16);
            }
            case "f", "F" -> size.setScale(places, RoundingMode.HALF_EVEN).toPlainString();
            case "%" ->
                number(PyNumber.from(Operators.apply("*", number, Py.of(100))), "f", places, false)
                                .replace("-", "") + "%";
            case "e", "E" -> scientific(size, places);
            case "s" -> throw number.misuse("formatted as 's'");
            default -> general(size, Math.max(1, places));
        };
        return (number.exact().signum() < 0 ? "-" : "")
                + (type.matches("[EGX]") ? digits.toUpperCase(Locale.ROOT) : digits);
    }

    private static int exponent(BigDecimal size) {
        return size.signum() == 0 ? 0 : size.precision() - size.scale() - 1;
    }

    private static String scientific(BigDecimal size, int places) {
        BigDecimal rounded = size.round(new MathContext(places + 1, RoundingMode.HALF_EVEN));
        return rounded.movePointLeft(exponent(rounded))
                        .setScale(places, RoundingMode.HALF_EVEN)
                        .toPlainString()
                + String.format(Locale.ROOT, "e%+03d", exponent(rounded));
    }

    private static String general(BigDecimal size, int digits) {
        BigDecimal rounded =
                size.round(new MathContext(digits, RoundingMode.HALF_EVEN)).stripTrailingZeros();
        return exponent(rounded) < -4 || exponent(rounded) >= digits
                ? scientific(rounded, rounded.precision() - 1)
                : rounded.toPlainString();
    }
}
