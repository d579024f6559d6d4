# harness/build.mk compiles these sources. The compiler does not list what the assembler includes.

$(OBJ)/reports/html.o: $(wildcard reports/page/*)
