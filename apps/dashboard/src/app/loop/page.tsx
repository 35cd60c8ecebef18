export { LoopScreen as default } from '../../loop/loop-screen.tsx';
