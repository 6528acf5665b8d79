package dev.sqlwarehouse.template.jinja.python;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Implements Python's arithmetic, ordering, membership and slices. */
public final class Operators {
    private static final MathContext DECIMAL = new MathContext(28, RoundingMode.HALF_EVEN);

    private Operators() {}

    public static Py apply(String operator, Py left, Py right) {
        if (left instanceof PyNumber one && right instanceof PyNumber other) {
            return arithmetic(operator, one, other);
        }
        if (operator.equals("%") && left instanceof PyText text) {
            return Py.of(PercentFormat.format(text.text(), right));
        }
        if (operator.equals("+") && left instanceof PyText one && right instanceof PyText other) {
            return Py.of(one.text() + other.text());
        }
        if (left instanceof PySequence one && right instanceof PySequence other) {
            if (operator.equals("-")
                    && (one.kind() == PySequence.Kind.SET || one.kind() == PySequence.Kind.DICT_KEYS)) {
                return one.combine("difference", other.items());
            }
            if (operator.equals("+") && one.kind() == other.kind()) {
                return PySequence.of(
                        one.kind(),
                        Stream.concat(one.items().stream(), other.items().stream())
                                .toList());
            }
        }
        if (operator.equals("*") && left instanceof PyNumber) {
            return apply(operator, right, left);
        }
        if (operator.equals("*") && left instanceof PyText text) {
            int times = Math.max(0, PyNumber.index(right));
            Sizes.ofText((long) times * text.text().length());
            return Py.of(text.text().repeat(times));
        }
        if (operator.equals("*") && left instanceof PySequence sequence) {
            int size = sequence.items().size();
            return PySequence.of(
                    sequence.kind(),
                    IntStream.range(0, Sizes.ofList((long) PyNumber.index(right) * size))
                            .mapToObj(index -> sequence.items().get(index % size))
                            .toList());
        }
        return (left instanceof PyObject object ? object.apply(operator, right) : Optional.<Py>empty())
                .orElseThrow(() -> mismatch(operator, left, right));
    }

    private static WarehouseException mismatch(String operator, Py left, Py right) {
        if (left instanceof Undefined || right instanceof Undefined) {
            return (left instanceof Undefined ? left : right).misuse("");
        }
        return new WarehouseException(
                "'" + operator + "' does not work between " + left.type() + " and " + right.type(),
                operator.equals("+") && (left instanceof PyText || right instanceof PyText) ? "join text with ~" : "");
    }

    private static Py arithmetic(String operator, PyNumber left, PyNumber right) {
        boolean divides = operator.equals("/") || operator.equals("//") || operator.equals("%");
        if (divides && !right.isTrue()) {
            throw Py.error("division by zero");
        }
        if (left.value() instanceof BigInteger one && right.value() instanceof BigInteger other) {
            if (!operator.equals("/") && !(operator.equals("**") && other.signum() < 0)) {
                return PyNumber.of(whole(operator, one, other));
            }
        } else if (!(left.value() instanceof Double) && !(right.value() instanceof Double)) {
            return PyNumber.of(decimal(operator, left.exact(), right.exact()));
        }
        return PyNumber.of(
                real(operator, left.value().doubleValue(), right.value().doubleValue()));
    }

    private static BigInteger whole(String operator, BigInteger one, BigInteger other) {
        return switch (operator) {
            case "+" -> one.add(other);
            case "-" -> one.subtract(other);
            case "*" -> one.multiply(other);
            case "//" ->
                new BigDecimal(one)
                        .divide(new BigDecimal(other), 0, RoundingMode.FLOOR)
                        .toBigInteger();
            case "%" -> one.subtract(whole("//", one, other).multiply(other));
            default -> {
                int power = PyNumber.index(PyNumber.of(other));
                Sizes.ofNumber((one.abs().bitLength() - 1L) * power);
                yield one.pow(power);
            }
        };
    }

    private static BigDecimal decimal(String operator, BigDecimal one, BigDecimal other) {
        return switch (operator) {
            case "+" -> one.add(other, DECIMAL);
            case "-" -> one.subtract(other, DECIMAL);
            case "*" -> one.multiply(other, DECIMAL);
            case "/" -> one.divide(other, DECIMAL);
            case "//" -> one.divide(other, 0, RoundingMode.DOWN);
            case "%" -> one.remainder(other);
            default ->
                other.scale() == 0
                        ? one.pow(other.intValue(), DECIMAL)
                        : BigDecimal.valueOf(Math.pow(one.doubleValue(), other.doubleValue()));
        };
    }

    private static double real(String operator, double one, double other) {
        return switch (operator) {
            case "+" -> one + other;
            case "-" -> one - other;
            case "*" -> one * other;
            case "/" -> one / other;
            case "//" -> Math.rint((one - real("%", one, other)) / other);
            case "%" ->
                one % other != 0 && (one < 0) != (other < 0) ? one % other + other : Math.copySign(one % other, other);
            default -> Math.pow(one, other);
        };
    }

    public static boolean holds(String comparison, Py left, Py right) {
        return switch (comparison) {
            case "==" -> left.equals(right);
            case "!=" -> !left.equals(right);
            case "in" -> contains(right, left);
            case "not in" -> !contains(right, left);
            case "<" -> compare(left, right) < 0;
            case "<=" -> compare(left, right) <= 0;
            case ">" -> compare(left, right) > 0;
            default -> compare(left, right) >= 0;
        };
    }

    public static int compare(Py left, Py right) {
        Work.spend(0);
        if (left instanceof PyNumber one && right instanceof PyNumber other) {
            return one.compareWith(other);
        }
        if (left instanceof PyText one && right instanceof PyText other) {
            Work.spendOnText((long) one.text().length() + other.text().length());
            return Arrays.compare(
                    one.text().codePoints().toArray(), other.text().codePoints().toArray());
        }
        if (left instanceof PySequence one && right instanceof PySequence other) {
            return Arrays.compare(
                    one.items().toArray(Py[]::new),
                    other.items().toArray(Py[]::new),
                    (first, second) -> first.equals(second) ? 0 : compare(first, second));
        }
        return (left instanceof PyObject object ? object.compareWith(right) : OptionalInt.empty())
                .orElseThrow(() -> mismatch("<", left, right));
    }

    private static boolean contains(Py container, Py value) {
        if (container instanceof PyText text) {
            if (!(value instanceof PyText part)) {
                throw mismatch("in", value, container);
            }
            Sizes.ofSearch(text.text(), part.text());
            return text.text().contains(part.text());
        }
        if (container instanceof PyDict dict) {
            return dict.entries().containsKey(value);
        }
        if (container instanceof PyObject object && object.holdsNames()) {
            return object.item(value).isPresent();
        }
        List<Py> items = container.iterate();
        Work.spend(items.size());
        return items.contains(value);
    }

    public static int length(Py value) {
        return value instanceof PyText text
                ? text.length()
                : value.elements().orElseThrow(() -> value.misuse("counted")).size();
    }

    /** Any of the three may be None. */
    public static Py slice(Py value, Py start, Py stop, Py step) {
        int by = step.isGiven() ? PyNumber.index(step) : 1;
        if (by == 0) {
            throw Py.error("a slice's step cannot be zero");
        }
        if (value instanceof Undefined || value instanceof PyDict) {
            throw value.misuse("sliced");
        }
        int size = length(value);
        int from = bound(start, size, by, by > 0 ? 0 : size - 1);
        int to = bound(stop, size, by, by > 0 ? size : -1);
        IntStream places = LongStream.iterate(from, place -> by > 0 ? place < to : place > to, place -> place + by)
                .mapToInt(place -> (int) place);
        if (value instanceof PyText text) {
            int[] points = text.text().codePoints().toArray();
            int[] kept = places.map(place -> points[place]).toArray();
            return Py.of(new String(kept, 0, kept.length));
        }
        return PySequence.of(
                value instanceof PySequence sequence ? sequence.kind() : PySequence.Kind.TUPLE,
                places.mapToObj(value.iterate()::get).toList());
    }

    private static int bound(Py given, int size, int step, int otherwise) {
        if (!given.isGiven()) {
            return otherwise;
        }
        int index = PyNumber.index(given);
        int least = step > 0 ? 0 : -1;
        return Math.max(least, Math.min(size + least, index < 0 ? index + size : index));
    }
}
