package dev.sqlwarehouse.template.jinja;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Operators;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PyNumber;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import dev.sqlwarehouse.template.jinja.python.PySequence;
import dev.sqlwarehouse.template.jinja.python.Undefined;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Represents a part of a template that has a value. */
sealed interface Expression {
    Py evaluate(Frame frame);

    /** Holds the arguments of a call, a filter or a test, with any {@code *list} and {@code **dict}. */
    record ArgumentList(
            List<Expression> positional,
            Map<String, Expression> named,
            Optional<Expression> spread,
            Optional<Expression> spreadByName) {
        static final ArgumentList NONE = new ArgumentList(List.of(), Map.of(), Optional.empty(), Optional.empty());

        Args evaluate(Frame frame) {
            List<Py> values = new ArrayList<>(positional.size());
            for (Expression each : positional) {
                values.add(each.evaluate(frame));
            }
            spread.ifPresent(list -> values.addAll(list.evaluate(frame).iterate()));
            Map<String, Py> byName = new LinkedHashMap<>();
            named.forEach((name, each) -> byName.put(name, each.evaluate(frame)));
            spreadByName.ifPresent(dict -> PyDict.of(Args.of(dict.evaluate(frame)))
                    .entries()
                    .forEach((name, value) -> byName.put(name.str(), value)));
            return new Args("", values, byName);
        }
    }

    record Constant(Py value) implements Expression {
        @Override
        public Py evaluate(Frame frame) {
            return value;
        }
    }

    record Name(String name) implements Expression {
        @Override
        public Py evaluate(Frame frame) {
            return frame.lookUp(name);
        }
    }

    record Listing(PySequence.Kind kind, List<Expression> items) implements Expression {
        @Override
        public Py evaluate(Frame frame) {
            return PySequence.of(
                    kind, items.stream().map(item -> item.evaluate(frame)).toList());
        }
    }

    /** Holds keys and values by turns. */
    record Dictionary(List<Expression> parts) implements Expression {
        @Override
        public Py evaluate(Frame frame) {
            var dict = new PyDict();
            for (int index = 0; index < parts.size(); index += 2) {
                dict.entries()
                        .put(
                                parts.get(index).evaluate(frame),
                                parts.get(index + 1).evaluate(frame));
            }
            return dict;
        }
    }

    record Member(Expression owner, String name) implements Expression {
        @Override
        public Py evaluate(Frame frame) {
            Py value = owner.evaluate(frame);
            return value instanceof Undefined missing ? frame.run().use(missing) : value.dot(name);
        }
    }

    record Item(Expression owner, Expression key) implements Expression {
        @Override
        public Py evaluate(Frame frame) {
            Py value = owner.evaluate(frame);
            return value instanceof Undefined missing ? frame.run().use(missing) : value.at(key.evaluate(frame));
        }
    }

    record Slice(Expression owner, Expression start, Expression stop, Expression step) implements Expression {
        @Override
        public Py evaluate(Frame frame) {
            Py value = owner.evaluate(frame);
            return value instanceof Undefined missing
                    ? frame.run().use(missing)
                    : Operators.slice(value, start.evaluate(frame), stop.evaluate(frame), step.evaluate(frame));
        }
    }

    record Invocation(Location location, Expression callee, ArgumentList arguments) implements Expression {
        @Override
        public Py evaluate(Frame frame) {
            return evaluate(frame, Map.of());
        }

        Py evaluate(Frame frame, Map<String, Py> more) {
            Py function = callee.evaluate(frame);
            Args args = arguments.evaluate(frame);
            args.named().putAll(more);
            frame.run().reach(location);
            return function instanceof Undefined missing ? frame.run().use(missing) : function.call(args);
        }
    }

    record Filtered(Expression value, String filter, ArgumentList arguments) implements Expression {
        @Override
        public Py evaluate(Frame frame) {
            return Filters.apply(
                    value.evaluate(frame), arguments.evaluate(frame).to(filter));
        }
    }

    record Tested(Expression value, String test, ArgumentList arguments) implements Expression {
        @Override
        public Py evaluate(Frame frame) {
            return Py.of(ValueTests.holds(
                    value.evaluate(frame), arguments.evaluate(frame).to(test)));
        }
    }

    record Unary(String operator, Expression operand) implements Expression {
        @Override
        public Py evaluate(Frame frame) {
            Py value = operand.evaluate(frame);
            return operator.equals("not")
                    ? Py.of(!value.isTrue())
                    : Operators.apply(
                            "*",
                            value instanceof PyObject ? value : PyNumber.from(value),
                            Py.of(operator.equals("-") ? -1 : 1));
        }
    }

    record Binary(String operator, Expression left, Expression right) implements Expression {
        @Override
        public Py evaluate(Frame frame) {
            Py first = left.evaluate(frame);
            return switch (operator) {
                case "and" -> first.isTrue() ? right.evaluate(frame) : first;
                case "or" -> first.isTrue() ? first : right.evaluate(frame);
                case "~" -> Py.of(first.str() + right.evaluate(frame).str());
                default -> Operators.apply(operator, first, right.evaluate(frame));
            };
        }
    }

    /** Holds a chain such as {@code a < b <= c}, with one operand more than operators. */
    record Comparison(List<Expression> operands, List<String> operators) implements Expression {
        @Override
        public Py evaluate(Frame frame) {
            Py left = operands.get(0).evaluate(frame);
            for (int index = 0; index < operators.size(); index++) {
                Py right = operands.get(index + 1).evaluate(frame);
                if (!Operators.holds(operators.get(index), left, right)) {
                    return Py.of(false);
                }
                left = right;
            }
            return Py.of(true);
        }
    }

    record Choice(Expression condition, Expression then, Expression otherwise) implements Expression {
        @Override
        public Py evaluate(Frame frame) {
            return (condition.evaluate(frame).isTrue() ? then : otherwise).evaluate(frame);
        }
    }

    /** Captures what statements print, as the body of {@code set} or {@code filter} does. */
    record Captured(List<Statement> body) implements Expression {
        @Override
        public Py evaluate(Frame frame) {
            return Output.capture(body, frame.child());
        }
    }
}
