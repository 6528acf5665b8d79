package dev.sqlwarehouse.template.jinja;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.template.jinja.python.Py;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Represents a template's text, a printed expression, or a tag with what it encloses. */
sealed interface Statement {
    /** Says how a loop is to go on. */
    enum Flow {
        ON,
        BREAK,
        CONTINUE
    }

    Location location();

    Flow run(Frame frame, Output output);

    static Flow runAll(List<Statement> statements, Frame frame, Output output) {
        for (Statement statement : statements) {
            frame.run().reach(statement.location());
            Flow flow = statement.run(frame, output);
            if (flow != Flow.ON) {
                return flow;
            }
        }
        return Flow.ON;
    }

    record Text(Location location, String text) implements Statement {
        @Override
        public Flow run(Frame frame, Output output) {
            output.write(text, location, true);
            return Flow.ON;
        }
    }

    /** Without {@code prints}, it is {@code do}. */
    record Evaluate(Location location, Expression expression, boolean prints) implements Statement {
        @Override
        public Flow run(Frame frame, Output output) {
            Py value = expression.evaluate(frame);
            if (prints) {
                output.write(value.str(), location, false);
            }
            return Flow.ON;
        }
    }

    record Assign(Location location, Expression target, Expression value) implements Statement {
        @Override
        public Flow run(Frame frame, Output output) {
            frame.assign(target, value.evaluate(frame));
            return Flow.ON;
        }
    }

    record If(Location location, Expression condition, List<Statement> then, List<Statement> otherwise)
            implements Statement {
        @Override
        public Flow run(Frame frame, Output output) {
            return runAll(condition.evaluate(frame).isTrue() ? then : otherwise, frame, output);
        }
    }

    record With(Location location, List<Assign> assignments, List<Statement> body) implements Statement {
        @Override
        public Flow run(Frame frame, Output output) {
            Frame inner = frame.child();
            assignments.forEach(each -> inner.assign(each.target(), each.value().evaluate(frame)));
            return runAll(body, inner, output);
        }
    }

    record Jump(Location location, Flow flow) implements Statement {
        @Override
        public Flow run(Frame frame, Output output) {
            return flow;
        }
    }

    record For(
            Location location,
            Expression target,
            Expression items,
            Optional<Expression> condition,
            List<Statement> body,
            List<Statement> otherwise)
            implements Statement {
        @Override
        public Flow run(Frame frame, Output output) {
            repeat(items.evaluate(frame), 0, frame, output);
            return Flow.ON;
        }

        private void repeat(Py over, int depth, Frame frame, Output output) {
            // Without a condition the list itself is walked, so that the body may add to it.
            List<Py> all = condition.isEmpty()
                    ? over.iterate()
                    : List.copyOf(over.iterate()).stream()
                            .filter(item -> condition
                                    .get()
                                    .evaluate(holding(item, frame))
                                    .isTrue())
                            .toList();
            var loop = new LoopState(all, depth, inner -> {
                var text = new Output.Buffer();
                repeat(inner, depth + 1, frame, text);
                return text.value();
            });
            if (all.isEmpty()) {
                runAll(otherwise, frame.child(), output);
            }
            while (loop.advance()) {
                Frame inner = holding(loop.current(), frame);
                inner.put("loop", loop);
                if (runAll(body, inner, output) == Flow.BREAK) {
                    return;
                }
            }
        }

        private Frame holding(Py item, Frame frame) {
            frame.run().reach(location);
            Frame inner = frame.child();
            inner.assign(target, item);
            return inner;
        }
    }

    record Define(Macro macro) implements Statement {
        @Override
        public Location location() {
            return macro.location();
        }

        @Override
        public Flow run(Frame frame, Output output) {
            frame.put(macro.name(), macro.within(frame));
            return Flow.ON;
        }
    }

    record CallBlock(Expression.Invocation call, Macro caller) implements Statement {
        @Override
        public Location location() {
            return call.location();
        }

        @Override
        public Flow run(Frame frame, Output output) {
            output.write(
                    call.evaluate(frame, Map.of(Macro.CALLER, caller.within(frame)))
                            .str(),
                    location(),
                    false);
            return Flow.ON;
        }
    }
}
