import { Stage } from "../../kit/stage.ts";

new Stage(1000).clear("#070a14");
