package dev.sqlwarehouse.template.jinja.python;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Represents a bool or an int, held as a {@link BigInteger}; a float, as a {@link Double}; or a Decimal, as a {@link BigDecimal}. */
public record PyNumber(Number value, boolean isBool) implements Py {
    static final PyNumber TRUE = new PyNumber(BigInteger.ONE, true);
    static final PyNumber FALSE = new PyNumber(BigInteger.ZERO, true);
    private static final Pattern WHOLE = Pattern.compile("[-+]?\\d{1,4000}");
    private static final Pattern FLOAT = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");

    public static PyNumber of(Number value) {
        if (value instanceof BigInteger whole) {
            Sizes.ofNumber(whole.bitLength());
        }
        return new PyNumber(value, false);
    }

    /** Reads what Python's {@code float} reads. Digits alone give an int. */
    public static Optional<PyNumber> parse(String written) {
        String text = written.contains("_") ? written.strip().replaceAll("(?<=\\d)_(?=\\d)", "") : written.strip();
        if (WHOLE.matcher(text).matches()) {
            return Optional.of(of(new BigInteger(text)));
        }
        if (text.matches("(?i)[-+]?(nan|inf(inity)?)")) {
            double infinity = text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
            return Optional.of(of(text.matches("(?i).*nan") ? Double.NaN : infinity));
        }
        return FLOAT.matcher(text).matches() ? Optional.of(of(Double.valueOf(text))) : Optional.empty();
    }

    public static PyNumber from(Py value) {
        if (value instanceof PyNumber number) {
            return number;
        }
        throw value.misuse("used as a number");
    }

    /** Returns an int that is small enough to count with. */
    public static int index(Py value) {
        if (value instanceof PyNumber number && number.value instanceof BigInteger whole) {
            return whole.bitLength() < Integer.SIZE ? whole.intValue() : whole.signum() * Integer.MAX_VALUE;
        }
        throw value.misuse("used as a whole number");
    }

    public boolean isWhole() {
        return value instanceof BigInteger;
    }

    public boolean isFinite() {
        return !(value instanceof Double real) || Double.isFinite(real);
    }

    public BigDecimal exact() {
        if (!isFinite()) {
            throw Py.error(str() + " is not a finite number");
        }
        return value instanceof BigDecimal decimal
                ? decimal
                : value instanceof BigInteger whole ? new BigDecimal(whole) : new BigDecimal(value.doubleValue());
    }

    /** Halves go to the even neighbour. */
    public PyNumber round(int places) {
        Sizes.ofNumber(Math.abs((long) places));
        if (!isFinite()) {
            return this;
        }
        BigDecimal rounded = exact().setScale(places, RoundingMode.HALF_EVEN);
        return isWhole()
                ? of(rounded.toBigInteger())
                : value instanceof Double ? of(Math.copySign(rounded.doubleValue(), value.doubleValue())) : of(rounded);
    }

    int compareWith(PyNumber other) {
        return isFinite() && other.isFinite()
                ? exact().compareTo(other.exact())
                : Double.compare(value.doubleValue(), other.value.doubleValue());
    }

    @Override
    public String type() {
        return isBool ? "bool" : isWhole() ? "int" : value instanceof Double ? "float" : "Decimal";
    }

    @Override
    public String repr() {
        return value instanceof BigDecimal ? "Decimal('" + value + "')" : str();
    }

    @Override
    public String str() {
        return isBool
                ? (isTrue() ? "True" : "False")
                : value instanceof Double real ? shortest(real) : value.toString();
    }

    // This finds the fewest digits that read back the same, which Java 17 does not always print.
    private static String shortest(double real) {
        if (!Double.isFinite(real) || real == 0) {
            return Double.isNaN(real) ? "nan" : Double.toString(real).replace("Infinity", "inf");
        }
        BigDecimal digits = BigDecimal.ZERO;
        for (int count = 1; digits.doubleValue() != real; count++) {
            digits = new BigDecimal(real).round(new MathContext(count, RoundingMode.HALF_EVEN));
        }
        int exponent = digits.precision() - digits.scale() - 1;
        if (exponent < -4 || exponent >= 16) {
            return digits.movePointLeft(exponent).stripTrailingZeros().toPlainString()
                    + String.format(Locale.ROOT, "e%+03d", exponent);
        }
        return digits.toPlainString() + (digits.scale() > 0 ? "" : ".0");
    }

    @Override
    public boolean isTrue() {
        return value.doubleValue() != 0;
    }

    @Override
    public Optional<Py> attribute(String name) {
        return name.equals("is_integer")
                ? Optional.of(Py.function(
                        name,
                        args -> Py.of(isFinite() && exact().stripTrailingZeros().scale() <= 0)))
                : Optional.empty();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PyNumber number && !Double.isNaN(value.doubleValue()) && compareWith(number) == 0;
    }

    @Override
    public int hashCode() {
        return Double.hashCode(value.doubleValue() + 0.0);
    }
}
