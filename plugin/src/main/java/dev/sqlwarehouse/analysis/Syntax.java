package dev.sqlwarehouse.analysis;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.DateUnitExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.ASTNodeAccess;
import net.sf.jsqlparser.parser.Node;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** Walks JSqlParser's tree. Its visitors skip some clauses, and a proof cannot afford to, so this follows every field. */
public final class Syntax {
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> owner = type; isSyntax(owner); owner = owner.getSuperclass()) {
                Stream.of(owner.getDeclaredFields())
                        .filter(field -> !Modifier.isStatic(field.getModifiers()))
                        .forEach(fields::add);
            }
            fields.forEach(field -> field.setAccessible(true));
            return fields;
        }
    };

    /** Where a piece of syntax stands in the query's text. */
    public record Span(int start, int end) {}

    private Syntax() {}

    /** The roots and all within them. A nested query is listed, but not entered. */
    public static List<Object> within(Collection<?> roots) {
        List<Object> found = new ArrayList<>();
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> open = new ArrayDeque<>();
        roots.stream().filter(Objects::nonNull).forEach(open::add);
        while (!open.isEmpty()) {
            Object piece = open.remove();
            if (seen.add(piece)) {
                found.add(piece instanceof Expression expression ? corrected(expression) : piece);
                if (!(piece instanceof Select)) {
                    open.addAll(childrenOf(piece));
                }
            }
        }
        return found;
    }

    /** The parser takes a column named day, month or the like for a unit of time. */
    public static Expression corrected(Expression expression) {
        if (!(expression instanceof DateUnitExpression)) {
            return expression;
        }
        var column = new Column(expression.toString());
        column.setASTNode(expression.getASTNode());
        return column;
    }

    public static <T> List<T> all(List<Object> pieces, Class<T> type) {
        return pieces.stream().filter(type::isInstance).map(type::cast).toList();
    }

    public static List<Object> childrenOf(Object piece) {
        List<@Nullable Object> children = new ArrayList<>();
        if (piece instanceof Collection<?> items) {
            children.addAll(items);
        } else if (piece instanceof Map<?, ?> map) {
            children.addAll(map.entrySet());
        } else if (piece instanceof Map.Entry<?, ?> entry) {
            children.addAll(Arrays.asList(entry.getKey(), entry.getValue()));
        } else if (piece instanceof Object[] items) {
            children.addAll(Arrays.asList(items));
        }
        for (Field field : FIELDS.get(piece.getClass())) {
            try {
                children.add(field.get(piece));
            } catch (IllegalAccessException impossible) {
                throw new IllegalStateException(impossible);
            }
        }
        return children.stream().filter(Objects::nonNull).toList();
    }

    public static Optional<Span> spanOf(ASTNodeAccess piece) {
        Node node = piece.getASTNode();
        return node == null || node.jjtGetFirstToken() == null || node.jjtGetLastToken() == null
                ? Optional.empty()
                : Optional.of(
                        new Span(node.jjtGetFirstToken().absoluteBegin - 1, node.jjtGetLastToken().absoluteEnd - 1));
    }

    private static boolean isSyntax(Class<?> type) {
        return type.getName().startsWith("net.sf.jsqlparser.")
                && !type.getName().startsWith("net.sf.jsqlparser.parser.")
                && !type.isEnum();
    }
}
