/* An empty extension module, to stand in for torch._C in any Python from 3.2 on. */
void *PyModule_Create2(void *definition, int version);

void *PyInit__C(void)
{
    enum { STABLE_ABI = 3 };
    static struct {
        long references;
        void *rest_of_head[4];
        const char *name, *documentation;
        long state_size;
        void *functions[5];
    } definition = {1, .name = "_C", .state_size = -1};

    return PyModule_Create2(&definition, STABLE_ABI);
}
