ALTER TABLE orders ADD COLUMN state TEXT;
CREATE TRIGGER new_order AFTER INSERT ON orders BEGIN
    UPDATE orders SET state = 'new' WHERE id = NEW.id;
END;
