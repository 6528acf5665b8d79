package dev.sqlwarehouse.template.jinja.python;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Represents a value that behaves as it would in Python. It reaches no Java class, whatever a template asks of it. */
public sealed interface Py permits PyNone, Undefined, PyNumber, PyText, PySequence, PyDict, PyObject {
    /** Returns Python's name for its type. */
    String type();

    default String repr() {
        return "<" + type() + ">";
    }

    /** Returns what printing it gives. */
    default String str() {
        return repr();
    }

    default boolean isTrue() {
        return true;
    }

    /** Returns what a loop over it takes, if it allows one. */
    default Optional<List<Py>> elements() {
        return Optional.empty();
    }

    default Optional<Py> attribute(String name) {
        return Optional.empty();
    }

    default Optional<Py> item(Py key) {
        return Optional.empty();
    }

    default Py call(Args args) {
        throw misuse("called");
    }

    default List<Py> iterate() {
        return elements().orElseThrow(() -> misuse("looped over"));
    }

    /** Returns whether the value is neither None nor undefined. */
    default boolean isGiven() {
        return true;
    }

    /** Evaluates Jinja's {@code value.name}, which falls back on an item. */
    default Py dot(String name) {
        return attribute(name).or(() -> item(of(name))).orElseGet(() -> Undefined.memberOf(this, name));
    }

    /** Evaluates Jinja's {@code value[key]}, which falls back on an attribute. */
    default Py at(Py key) {
        return item(key)
                .or(() -> key instanceof PyText name ? attribute(name.text()) : Optional.empty())
                .orElseGet(() -> Undefined.memberOf(this, key.str()));
    }

    /** {@code done} ends the phrase "cannot be ...". */
    default WarehouseException misuse(String done) {
        return error("a value of type " + type() + " cannot be " + done);
    }

    static WarehouseException error(String cause) {
        return new WarehouseException(cause, "");
    }

    static Py none() {
        return PyNone.NONE;
    }

    static Py of(String text) {
        return new PyText(text);
    }

    static Py of(boolean truth) {
        return truth ? PyNumber.TRUE : PyNumber.FALSE;
    }

    static Py of(long whole) {
        return PyNumber.of(BigInteger.valueOf(whole));
    }

    static PySequence list(Collection<? extends Py> items) {
        return PySequence.of(PySequence.Kind.LIST, items);
    }

    static PySequence tuple(Collection<? extends Py> items) {
        return PySequence.of(PySequence.Kind.TUPLE, items);
    }

    static PySequence tuple(Py... items) {
        return tuple(List.of(items));
    }

    static PySequence texts(Collection<String> texts) {
        return list(texts.stream().map(Py::of).toList());
    }

    static Py function(String name, Function<Args, Py> body) {
        return new PyFunction(name, body);
    }
}
